{#
  A coupon's uplift is the net spend that sending it causes:

    uplift    = expected net spend if sent the coupon - expected net spend if sent nothing
    net spend = purchases in the next `horizon` days - the rewards paid in them, for coupons seen or not

  The query reads the log as an experiment, and basket_sql/experiments/ learns the uplift from
  its rows. A wave is a day on which coupons went out. A decision is one consumer in one wave, who
  was sent either one coupon or nothing. Those sent several offers at once are left out.
#}

{#
  One row per decision: the coupon that was sent, or 0 for none, and the net spend that followed.

  It takes the `most_waves` largest waves, and one consumer in `one_in`.
#}
{% macro _send_decisions(data, horizon, most_waves, one_in) -%}
{%- set span = (horizon * basket_sql._microseconds_in('days')) | int -%}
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

received as (
  select
    consumer,
    waves.day,
    min(case when receipts.day = waves.day then offer end) as first_offer,
    max(case when receipts.day = waves.day then offer end) as last_offer,
    max(case when receipts.day = waves.day and not is_coupon then 1 else 0 end) as informed,
    max(case when receipts.day <> waves.day and is_coupon then 1 else 0 end) as nearby
  from ({{ basket_sql._receipts(data, data.offers) }}) as receipts
  inner join waves on abs(receipts.day - waves.day) < {{ horizon }}
  group by consumer, waves.day
),

decisions as (
  select consumers.consumer, cutoff, coalesce(first_offer, 0) as sent, coalesce(nearby, 0) as nearby
  from {{ data.consumers }} as consumers
  cross join waves
  left join received on received.consumer = consumers.consumer and received.day = waves.day
  where (first_offer is null or (first_offer = last_offer and informed = 0))
    and mod(consumers.consumer, {{ one_in }}) = 0
    {%- if data.settings.dated %}
    and (first_offer is not null or joined_day is null or joined_day <= waves.day)
    {%- endif %}
),

-- If a campaign takes several days to go out, those who get their coupon on a nearby day are not untreated.
staggered as (
  select
    decisions.*,
    avg(case when sent = 0 then nearby end) over (partition by cutoff)
      - avg(case when sent <> 0 then nearby end) over (partition by cutoff) > 0.1 as is_staggered
  from decisions
),

-- A wave shows the effect of sending nothing only if at least 2% of consumers were left out of it.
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
  compared.consumer, cutoff, sent, has_untreated,
  {{ basket_sql._double('coalesce(sum(cents), 0)') }} / 100 as net_spend
from compared
left join money on money.consumer = compared.consumer and moment >= cutoff and moment < cutoff + {{ span }}
group by compared.consumer, cutoff, sent, has_untreated
{% endmacro %}
