{# One row: the size of the input, its period, and what was dropped from it and why. #}
{% macro offer_summary(portfolio, profile, transcript) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_offer_summary(plan, portfolio, profile, transcript, **kwargs)) }}
{% endmacro %}


{% macro _plan_offer_summary(plan, portfolio, profile, transcript) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._offer_summary(data)) %}
{% endmacro %}


{% macro _offer_summary(data) %}
with profiles as (
  select count(*) as consumers, count(*) filter (where complete_profile) as complete_profiles
  from {{ data.consumers }} as consumers
),

portfolio as (
  select count(*) as offers, count(*) filter (where is_coupon) as coupons
  from {{ data.offers }}
),

repeats as (
  select cast(coalesce(sum(copies - 1), 0) as bigint) as repeated_offer_events
  from (
    select count(*) as copies from {{ data.offer_events }} group by consumer, offer, event, moment
  ) as distinct_events
)

select
  profiles.*,
  portfolio.*,
  {{ basket_sql._shown_day(data.settings, 'first_day') }} as first_day,
  {{ basket_sql._shown_day(data.settings, 'last_day') }} as last_day,
  last_day - first_day + 1 as days,
  audit.*,
  repeats.*
from profiles
cross join portfolio
cross join {{ data.period }} as period
cross join {{ data.audit }} as audit
cross join repeats
{% endmacro %}


{# One row. Each event is counted once: under its kind, or under the reason it was dropped. #}
{% macro _offer_audit(data, lines) %}
with tallies as (
  select
    case
      when fault is not null then fault
      when day not between period.first_day and period.last_day then 'outside_period'
      when event = 'transaction' and cents < 0 then 'refund'
      else event
    end as fate,
    count(*) as events
  from {{ lines }} as log_lines
  cross join {{ data.period }} as period
  group by 1
)

select
  cast(coalesce(sum(events), 0) as bigint) as events
  {%- for column, fate in {
    'purchases': 'transaction', 'refunds': 'refund', 'receipts': 'received', 'views': 'viewed',
    'completions': 'completed',
  }.items() %},
  coalesce(max(case when fate = '{{ fate }}' then events end), 0) as {{ column }}
  {%- endfor %}
  {%- for fate in [
    'unknown_event', 'no_time', 'unknown_consumer', 'unknown_offer', 'no_amount',
    'incomplete_profile', 'outside_period',
  ] %},
  coalesce(max(case when fate = '{{ fate }}' then events end), 0) as dropped_{{ fate }}
  {%- endfor %}
from tallies
{% endmacro %}
