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
    select count(*) as copies from {{ data.offer_events }} as events group by consumer, offer, event, moment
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
{% macro _offer_audit(tallies) %}
{% set counts = {
  'events': 'true',
  'purchases': "fault is null and not is_refund and event = ascii('transaction')",
  'refunds': "fault is null and is_refund and event = ascii('transaction')",
  'receipts': "fault is null and event = ascii('received')",
  'views': "fault is null and event = ascii('viewed')",
  'completions': "fault is null and event = ascii('completed')",
} %}
{% for fault in basket_sql._log_faults() %}
  {% do counts.update({'dropped_' ~ fault: 'fault = ' ~ loop.index0}) %}
{% endfor %}
select
  {%- for column, condition in counts.items() %}
  cast(coalesce(sum(case when {{ condition }} then events end), 0) as bigint) as {{ column }}{{ ',' if not loop.last }}
  {%- endfor %}
from {{ tallies }}
{% endmacro %}
