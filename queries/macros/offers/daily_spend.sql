{#
  Daily spend is the sum of a consumer's transactions on one calendar day. A refund is a negative
  amount, and counts against the day on which it was logged. A day without transactions has spend 0.

  Amounts are summed in whole cents, so the sums are exact. Only days with a transaction are summed;
  the table then lists every consumer with every day of the period, and fills in the zeros.

  In all offer queries, `consumer` and `offer` are numbers that stand for the ids, `day` is a day's
  number, and `moment` is a time in microseconds. run/offers/prepare.sql describes the `data` relations.
#}

{# One row per consumer and day with a transaction: the day's spend, and the time of the last one. #}
{% macro _daily_spend(data) -%}
select consumer, day, max(moment) as moment, cast(sum(cents) as bigint) as cents
from {{ data.purchases }} as purchases
group by consumer, day
{% endmacro %}


{# One row per consumer, coupon, day and state. A coupon is open on the days of its window. #}
{% macro _coupon_days(data, window) -%}
with windows as ({{ basket_sql._coupon_windows(data, window) }}),

states as (
  select consumer, offer, day, 'viewed' as state
  from {{ data.views }} as views
  union distinct
  select consumer, offer, day, 'open'
  from {{ basket_sql._each_number('windows', 'first_day', 'last_day', 'day') }} as window_days
  union distinct
  select consumer, offer, {{ basket_sql._day_of('used_moment', data.settings.timezone) }}, 'used'
  from ({{ basket_sql._receipt_outcomes(data, data.coupons) }}) as outcomes
  where used_moment is not null
)

select states.*
from states
inner join {{ data.consumers }} as consumers on consumers.consumer = states.consumer
{% endmacro %}


{#
  One row per consumer and day of the period: the spend, and the coupons viewed, open and used.

  `marks` has the aggregate for each column of coupons. A day without any coupon shows `no_mark`.
#}
{% macro _daily_table(data, coupon_days, marks, no_mark) -%}
with marks as (
  select
    consumer, day
    {%- for name in marks %},
    {{ marks[name] }} as mark_{{ loop.index }}
    {%- endfor %}
  from {{ coupon_days }} as coupon_days
  inner join {{ data.coupons }} as coupons on coupons.offer = coupon_days.offer
  group by consumer, day
)

select
  consumers.consumer_id,
  {{ basket_sql._shown_day(data.settings, 'calendar.day') }} as day,
  {{ basket_sql._double('coalesce(daily_spend.cents, 0)') }} / 100 as spend
  {%- for heading in basket_sql._headings(marks).values() %},
  coalesce(mark_{{ loop.index }}, {{ no_mark }}) as {{ basket_sql._quote(heading) }}
  {%- endfor %}
from {{ data.consumers }} as consumers
cross join {{ basket_sql._each_number(data.period, 'first_day', 'last_day', 'day') }} as calendar
left join ({{ basket_sql._daily_spend(data) }}) as daily_spend
  on daily_spend.consumer = consumers.consumer and daily_spend.day = calendar.day
left join marks on marks.consumer = consumers.consumer and marks.day = calendar.day
order by consumers.consumer, calendar.day
{% endmacro %}
