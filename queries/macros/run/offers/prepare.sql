{#
  The steps that every offer table starts from. Returns `data`: the settings, and these relations.

    offers           one row per offer; `coupons` leaves out the informational ones
    consumers        one row per consumer; `all_consumers` has those that complete_only leaves out too
    period           one row: the first and last day, and the last moment
    whole_histories  one row per consumer: see histories.sql
    purchases        one row per purchase or refund: consumer, day, moment and cents
    offer_events     one row per receipt, view or completion: consumer, offer, day and moment
    receipts, views, completions   those of each kind. In a log without views, each receipt is a view too.
    audit            one row: what was read, and what was dropped
#}
{% macro _offer_data(plan, portfolio, profile, transcript, options) %}
  {% if transcript is undefined %}
    {% do basket_sql._refuse('Name three tables: the portfolio, the profile and the transcript.') %}
  {% endif %}
  {% set settings = basket_sql._offer_settings(options) %}
  {% set offers = basket_sql._step(plan, 'offers', basket_sql._read_portfolio(portfolio, settings)) %}
  {% set all_consumers = basket_sql._step(plan, 'consumers', basket_sql._read_profile(profile, settings)) %}
  {% set lists_are_sound = basket_sql._guard_offer_lists(plan, offers, all_consumers) %}

  {% set is_checked = basket_sql._row_count(plan, offers) is not none %}
  {% set read = basket_sql._read_transcript(transcript, settings, offers, all_consumers, is_checked) %}
  {% set kept = 'consumer, offer, event, logged_at, moment, day, cents, fault' %}
  {% set lines = basket_sql._step(plan, 'log_lines', 'select ' ~ kept ~ ' from (' ~ read ~ ') as lines') %}
  {% set skips_refunds = settings.refunds == 'ignore' %}
  {% set tally -%}
    -- One row per day and kind of line. A line that is not used shapes nothing, not even the period.
    select
      day, event, fault, is_refund, count(*) as events, max(moment) as last_logged,
      fault is null{{ " and not (event = ascii('transaction') and is_refund)" if skips_refunds }} as is_used
    from (select day, event, fault, moment, cents < 0 as is_refund from {{ lines }}) as log_lines
    group by day, event, fault, is_refund
  {%- endset %}
  {% set tallies = basket_sql._step(plan, 'log_tallies', tally) %}
  {% set times_are_sound = basket_sql._guard_offer_times(plan, settings, offers, all_consumers, lines, tallies) %}
  {% set period = basket_sql._step(
    plan, 'period', basket_sql._offer_period(settings, tallies, lists_are_sound ~ ' and ' ~ times_are_sound)
  ) %}
  {% do basket_sql._check_offer_log(plan, settings, period, tallies, read) %}

  {% set consumers = '(select * from ' ~ all_consumers ~ ' where complete_profile)'
    if settings.complete_only else all_consumers %}
  {% set whole_histories %}(
    select consumer, end_moment as cutoff, last_day, last_day - first_day + 1 as days
    from {{ consumers }} as consumers
    cross join {{ period }} as period
  ){% endset %}
  {# As two conditions, PostgreSQL would expect a single row of a chain's step, and loop over it. #}
  {% set used = '(select * from ' ~ lines ~ ' where coalesce(fault is null and %s, false))' %}
  {% do return({
    'settings': settings,
    'offers': offers,
    'coupons': '(select * from ' ~ offers ~ ' where is_coupon)',
    'consumers': consumers,
    'all_consumers': all_consumers,
    'lists_are_sound': lists_are_sound,
    'period': period,
    'whole_histories': whole_histories,
    'audit': '(' ~ basket_sql._offer_audit(tallies) ~ ')',
    'offer_events': used % "event <> ascii('transaction')",
    'purchases': used % ("event = ascii('transaction')" ~ (' and cents >= 0' if skips_refunds else '')),
    'receipts': used % "event = ascii('received')",
    'views': used % ('event = (select view_event from ' ~ period ~ ')'),
    'completions': used % "event = ascii('completed')",
  }) %}
{% endmacro %}


{# One row: the period ends just before `end_moment`, and outcomes are known up to `last_moment`. #}
{% macro _offer_period(settings, tallies, guards) -%}
with covered as (
  select
    {{ basket_sql._period_day(settings, 'start', 'min(day)') }} as first_day,
    {{ basket_sql._period_day(settings, 'end', 'max(day)') }} as last_day,
    count(distinct day) as logged_days,
    max(last_logged) as last_moment,
    count(case when event = ascii('viewed') then 1 end) > 0 as has_views
  from {{ tallies }}
  where is_used
),

ended as (select covered.*, (last_day + 1) * {{ basket_sql._microseconds_in('days') }} as midnight from covered)

select
  first_day, last_day, logged_days, last_moment, has_views,
  {{ basket_sql._moment_at('midnight', settings.timezone) }} as end_moment,
  cast(case when has_views then ascii('viewed') else ascii('received') end as smallint) as view_event
from ended
where {{ guards }}
{% endmacro %}
