{#
  A wave is a day on which coupons went out. A decision is one consumer in one wave: they were sent
  one coupon or nothing (offer 0). Those sent several offers, or an informational one, are left out.
  `net_spend` is their spend over the horizon, less every reward paid, for coupons seen or not.
#}
{% macro _send_decisions(data, horizon, most_waves, one_in) %}
{% set span = (horizon * basket_sql._microseconds_in('days')) | int %}
with sending_days as (
  select day, min(moment) as cutoff, count(*) as coupons
  from ({{ basket_sql._receipts(data, data.coupons) }}) as receipts
  group by day
),

waves as (
  select day, cutoff
  from sending_days
  cross join {{ data.period }} as period
  where cutoff + {{ span }} <= period.last_moment
  order by coupons desc, day
  limit {{ most_waves }}
),

sent as (
  select
    receipts.consumer,
    waves.day,
    min(offers.offer) filter (where receipts.day = waves.day) as offer,
    max(offers.offer) filter (where receipts.day = waves.day) as last_offer,
    bool_or(not is_coupon and receipts.day = waves.day) as was_informed,
    bool_or(is_coupon and receipts.day <> waves.day) as has_nearby_coupon
  from ({{ basket_sql._receipts(data, data.offers) }}) as receipts
  inner join {{ data.offers }} as offers on offers.offer = receipts.offer
  inner join waves on abs(receipts.day - waves.day) < {{ horizon }}
  group by receipts.consumer, waves.day
),

decisions as (
  select
    consumers.consumer,
    waves.cutoff,
    coalesce(sent.offer, 0) as sent,
    case when has_nearby_coupon then 1 else 0 end as nearby
  from {{ data.consumers }} as consumers
  cross join waves
  left join sent on sent.consumer = consumers.consumer and sent.day = waves.day
  where (sent.offer is null or (sent.offer = last_offer and not was_informed))
    and consumers.consumer % {{ one_in }} = 0
    {%- if data.settings.dated %}
    and (sent.offer is not null or coalesce({{ basket_sql._day_of_date('joined') }} <= waves.day, true))
    {%- endif %}
),

{# Where one campaign takes several days to go out, those whose turn is another day are not untreated. #}
staggered as (
  select
    decisions.*,
    avg(case when sent = 0 then nearby end) over (partition by cutoff)
      - avg(case when sent <> 0 then nearby end) over (partition by cutoff) > 0.1 as is_staggered
  from decisions
),

{# A wave teaches nothing about sending nothing unless 2% of consumers were left out of it. #}
compared as (
  select
    consumer,
    cutoff,
    sent,
    avg(case when sent = 0 then 1 else 0 end) over (partition by cutoff) between 0.02 and 0.999
      as has_untreated
  from staggered
  where nearby = 0 or not coalesce(is_staggered, false)
),

money as (
  select consumer, moment, cents from {{ data.purchases }} as purchases
  union all
  select consumer, moment, -{{ basket_sql._cents('reward') }}
  from {{ data.completions }} as completions
  inner join {{ data.coupons }} as coupons on coupons.offer = completions.offer
)

select
  compared.consumer,
  compared.cutoff,
  compared.sent,
  compared.has_untreated,
  {{ basket_sql._double('coalesce(sum(money.cents), 0)') }} / 100 as net_spend
from compared
left join money
  on money.consumer = compared.consumer
  and money.moment >= compared.cutoff
  and money.moment < compared.cutoff + {{ span }}
group by compared.consumer, compared.cutoff, compared.sent, compared.has_untreated
{% endmacro %}


{# The coupons that were sent often enough to learn from. #}
{% macro _tried_coupons(data, decisions, fewest) %}
select coupons.offer, id_text as offer_id
from {{ decisions }} as decisions
inner join {{ data.coupons }} as coupons on coupons.offer = decisions.sent
where has_untreated
group by coupons.offer, id_text
having count(*) >= {{ fewest }}
{% endmacro %}


{# Each decision with each coupon that it could have been. #}
{% macro _decision_cases(decisions, tried) %}
(
  select consumer, cutoff, tried.offer, sent, net_spend
  from {{ decisions }} as decisions
  cross join {{ tried }} as tried
  where has_untreated and (sent = 0 or sent in (select offer from {{ tried }}))
)
{% endmacro %}
