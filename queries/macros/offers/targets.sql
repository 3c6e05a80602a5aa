{#
  The target that the models predict is whether a coupon was used. A receipt of a coupon is used when

    received <= viewed <= completed <= expiry,  where expiry = received + the coupon's duration

  So completing a coupon without having seen it is not using it. If a consumer holds the same coupon
  twice, a completion counts for the earliest receipt that it fits.
#}

{# One row per logged receipt of one of these offers, with the moment and the day that it expires. #}
{% macro _receipts(data, offers) -%}
select received.*, {{ basket_sql._day_of('(expiry - 1)', data.settings.timezone) }} as last_day
from (
  select
    consumer, offers.offer, is_coupon, logged_at, moment, day,
    moment + cast(round(duration * {{ basket_sql._microseconds_in('days') }}) as bigint) as expiry
  from {{ data.receipts }} as receipts
  inner join {{ offers }} as offers on offers.offer = receipts.offer
) as received
{% endmacro %}


{# One row per receipt, with the moments of its first view and of its use, or null if there was none. #}
{% macro _receipt_outcomes(data, offers) -%}
with seen as (
  select
    receipts.consumer,
    receipts.offer,
    receipts.moment,
    min(receipts.logged_at) as logged_at,
    min(receipts.expiry) as expiry,
    min(views.moment) as viewed_moment
  from ({{ basket_sql._receipts(data, offers) }}) as receipts
  left join {{ data.views }} as views
    on views.consumer = receipts.consumer
    and views.offer = receipts.offer
    and views.moment between receipts.moment and receipts.expiry
  group by receipts.consumer, receipts.offer, receipts.moment
),

credits as (
  select seen.consumer, seen.offer, completions.moment as completed, min(seen.moment) as received
  from seen
  inner join {{ data.completions }} as completions
    on completions.consumer = seen.consumer
    and completions.offer = seen.offer
    and completions.moment between seen.viewed_moment and seen.expiry
  group by seen.consumer, seen.offer, completions.moment
),

uses as (
  select consumer, offer, received, min(completed) as used_moment
  from credits
  group by consumer, offer, received
)

select seen.*, uses.used_moment
from seen
left join uses on uses.consumer = seen.consumer and uses.offer = seen.offer and uses.received = seen.moment
{% endmacro %}


{# One row per consumer and coupon that they received: whether any of its receipts was used. #}
{% macro _coupon_targets(data) -%}
select consumer, offer, count(used_moment) > 0 as used
from ({{ basket_sql._receipt_outcomes(data, data.coupons) }}) as outcomes
group by consumer, offer
{% endmacro %}
