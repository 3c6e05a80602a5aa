{# A row a consumer and coupon: whether it was received, and whether it was used. #}
{% macro targets(portfolio, profile, transcript, wide=false, coupons=none) %}
  {% set plan = basket_sql._new_plan() %}
  {% set select = basket_sql._plan_targets(plan, portfolio, profile, transcript, wide, coupons, **kwargs) %}
  {{ basket_sql._chain(plan, select) }}
{% endmacro %}


{% macro _plan_targets(plan, portfolio, profile, transcript, wide=false, coupons=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._targets(plan, data, wide, coupons)) %}
{% endmacro %}


{% macro _targets(plan, data, wide=false, coupons=none) %}
  {% do basket_sql._check_wide(wide, coupons) %}
  {% set select %}
    select consumer, offer, count(used_moment) > 0 as used
    from ({{ basket_sql._receipt_outcomes(data, data.coupons) }}) as outcomes
    group by consumer, offer
  {% endset %}
  {% set received = basket_sql._step(plan, 'received', select) %}
  {% if wide %}
    {% do return(basket_sql._column_a_coupon(plan, data, received, 'used', coupons)) %}
  {% endif %}
select
  consumers.consumer_id,
  coupons.offer_id,
  pairs.consumer is not null as received,
  coalesce(pairs.used, false) as used
from {{ data.consumers }} as consumers
cross join {{ data.coupons }} as coupons
left join {{ received }} as pairs on pairs.consumer = consumers.consumer and pairs.offer = coupons.offer
order by consumers.consumer, coupons.offer
{% endmacro %}


{# A row a line that logs the receipt of one of these offers. #}
{% macro _receipts(data, offers) -%}
select
  consumer,
  offers.offer,
  logged_at,
  moment,
  day,
  moment + cast(round(offers.duration * {{ basket_sql._microseconds_in('days') }}) as bigint) as expiry
from {{ data.receipts }} as receipts
inner join {{ offers }} as offers on offers.offer = receipts.offer
{% endmacro %}


{#
  A row a receipt, with the moments of its first view and of its use. A coupon is used when
  received <= viewed <= completed <= expiry; a completion counts for the earliest receipt it fits.
#}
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
  select seen.consumer, seen.offer, completions.moment as used_moment, min(seen.moment) as moment
  from seen
  inner join {{ data.completions }} as completions
    on completions.consumer = seen.consumer
    and completions.offer = seen.offer
    and completions.moment between seen.viewed_moment and seen.expiry
  group by seen.consumer, seen.offer, completions.moment
),

uses as (
  select consumer, offer, moment, min(used_moment) as used_moment
  from credits
  group by consumer, offer, moment
)

select seen.*, uses.used_moment
from seen
left join uses on uses.consumer = seen.consumer and uses.offer = seen.offer and uses.moment = seen.moment
{% endmacro %}
