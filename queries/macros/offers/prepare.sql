{#
  The steps that every offer table starts from. Returns the settings, and the names of these:

    offers     a row an offer              consumers    a row a consumer
    coupons    those that are coupons      period       one row: its days and its end
    purchases  a row a purchase or refund  audit        one row: what was read, and what was dropped
    offer_events, and of those the receipts, views and completions. In a log without views, each
    receipt is a view too.
#}
{% macro _offer_data(plan, portfolio, profile, transcript, options) %}
  {% if transcript is undefined %}
    {% do exceptions.raise_compiler_error('Name three tables: the portfolio, the profile and the transcript.') %}
  {% endif %}
  {% set settings = basket_sql._offer_settings(options) %}
  {% set offers = basket_sql._step(plan, 'offers', basket_sql._read_portfolio(portfolio, settings)) %}
  {% do basket_sql._check_joining_dates(plan, profile, settings) %}
  {% set consumers = basket_sql._step(plan, 'consumers', basket_sql._read_profile(profile, settings)) %}
  {% set lists_are_sound = basket_sql._guard_offer_lists(plan, offers, consumers) %}
  {% do basket_sql._check_offer_lists(plan, offers, consumers) %}

  {% set is_checked = basket_sql._row_count(plan, offers) is not none %}
  {% set read = '(' ~ basket_sql._read_transcript(transcript, settings, offers, consumers, is_checked) ~ ')' %}
  {% set lines = basket_sql._step(
    plan, 'log_lines', 'select consumer, offer, event, logged_at, moment, day, cents, fault from ' ~ read ~ ' as lines'
  ) %}
  {% set tallies = basket_sql._step(plan, 'log_tallies', basket_sql._log_tallies(lines)) %}
  {% set times_are_sound = basket_sql._guard_offer_times(plan, settings, offers, consumers, lines, tallies) %}
  {% set period = basket_sql._step(
    plan, 'period', basket_sql._offer_period(settings, tallies) ~ 'where ' ~ lists_are_sound ~ ' and ' ~ times_are_sound
  ) %}
  {% do basket_sql._check_offer_log(plan, settings, period, tallies, read) %}
  {# As two conditions, PostgreSQL would expect a single row of a chain's step, and loop over it. #}
  {% set used = '(select * from ' ~ lines ~ ' where coalesce(fault is null and %s, false))' %}
  {% set data = {
    'settings': settings,
    'offers': offers,
    'coupons': '(select * from ' ~ offers ~ ' where is_coupon)',
    'consumers': '(select * from ' ~ consumers ~ ' where complete_profile)'
      if settings.complete_only else consumers,
    'all_consumers': consumers,
    'lists_are_sound': lists_are_sound,
    'period': period,
    'audit': '(' ~ basket_sql._offer_audit(tallies) ~ ')',
    'offer_events': used % "event <> ascii('transaction')",
    'purchases': used % ("event = ascii('transaction')" ~ (' and cents >= 0' if settings.refunds == 'ignore' else '')),
    'receipts': used % "event = ascii('received')",
    'views': used % ('event = (select view_event from ' ~ period ~ ')'),
    'completions': used % "event = ascii('completed')",
  } %}
  {% do return(data) %}
{% endmacro %}


{# A row a day and sort of line. #}
{% macro _log_tallies(lines) -%}
select day, event, fault, cents < 0 as is_refund, count(*) as events, max(moment) as last_logged
from {{ lines }} as log_lines
group by day, event, fault, cents < 0
{% endmacro %}


{# Events that are left out shape nothing, not even the period. #}
{% macro _used_tallies(settings, tallies) -%}
select * from {{ tallies }}
where fault is null{{ " and not (event = ascii('transaction') and is_refund)" if settings.refunds == 'ignore' }}
{%- endmacro %}


{# One row. The period ends just before `end_moment`; outcomes are known up to `last_moment`. #}
{% macro _offer_period(settings, tallies) %}
with covered as (
  select
    {{ basket_sql._period_day(settings, 'start', 'min(day)') }} as first_day,
    {{ basket_sql._period_day(settings, 'end', 'max(day)') }} as last_day,
    count(distinct day) as logged_days,
    max(last_logged) as last_moment,
    count(*) filter (where event = ascii('viewed')) > 0 as has_views
  from ({{ basket_sql._used_tallies(settings, tallies) }}) as used
),

closing as (
  select covered.*, (last_day + 1) * {{ basket_sql._microseconds_in('days') }} as midnight
  from covered
),

ended as (
  select closing.*, {{ basket_sql._moment_at(settings, 'midnight') }} as end_moment from closing
)

select
  first_day,
  last_day,
  logged_days,
  end_moment,
  last_moment,
  has_views,
  cast(case when has_views then ascii('viewed') else ascii('received') end as smallint) as view_event
from ended
{% endmacro %}
