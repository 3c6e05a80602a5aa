{# The summary counts each event of the log once: under its kind, or under the reason it was dropped. #}

{# One row: the number of events of each kind. #}
{% macro _offer_audit(tallies) -%}
with counted as (
  select events, fault, is_refund, case when fault is null then event end as kind from {{ tallies }}
)

select
  cast(coalesce(sum(events), 0) as bigint) as events,
  cast(coalesce(sum(case when kind = ascii('transaction') and not is_refund then events end), 0) as bigint)
    as purchases,
  cast(coalesce(sum(case when kind = ascii('transaction') and is_refund then events end), 0) as bigint)
    as refunds,
  cast(coalesce(sum(case when kind = ascii('received') then events end), 0) as bigint) as receipts,
  cast(coalesce(sum(case when kind = ascii('viewed') then events end), 0) as bigint) as views,
  cast(coalesce(sum(case when kind = ascii('completed') then events end), 0) as bigint) as completions
  {%- for name, number in basket_sql._log_faults().items() %},
  cast(coalesce(sum(case when fault = {{ number }} then events end), 0) as bigint) as dropped_{{ name }}
  {%- endfor %}
from counted
{% endmacro %}


{# One row: the size of the input, its period, and what was dropped from it and why. #}
{% macro _offer_summary(data) -%}
with profile_size as (
  select count(*) as consumers, count(case when complete_profile then 1 end) as complete_profiles
  from {{ data.consumers }} as profiles
),

portfolio_size as (
  select count(*) as offers, count(case when is_coupon then 1 end) as coupons from {{ data.offers }}
),

distinct_events as (
  select count(*) as copies from {{ data.offer_events }} as events group by consumer, offer, event, moment
)

select
  profile_size.*,
  portfolio_size.*,
  {{ basket_sql._shown_day(data.settings, 'first_day') }} as first_day,
  {{ basket_sql._shown_day(data.settings, 'last_day') }} as last_day,
  last_day - first_day + 1 as days,
  audit.*,
  (select cast(coalesce(sum(copies - 1), 0) as bigint) from distinct_events) as repeated_offer_events
from profile_size
cross join portfolio_size
cross join {{ data.period }} as period
cross join {{ data.audit }} as audit
{% endmacro %}
