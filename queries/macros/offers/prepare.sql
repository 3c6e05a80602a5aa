{#
  The steps that every offer table starts from. Returns the settings, and the names of these:

    offers        a row an offer                 consumers     a row a consumer
    coupons       the offers that are coupons    period        one row: its days and its end
    purchases     a row a purchase or refund     offer_events  a row a receipt, view or completion
    audit         one row: what was read, and what was dropped
#}
{% macro _offer_data(plan, portfolio, profile, transcript, options) %}
  {% if transcript is undefined %}
    {% do exceptions.raise_compiler_error('Name three tables: the portfolio, the profile and the transcript.') %}
  {% endif %}
  {% set settings = basket_sql._offer_settings(options) %}
  {% set offers = basket_sql._step(plan, 'offers', basket_sql._read_portfolio(portfolio, settings)) %}
  {% do basket_sql._check_joining_dates(plan, profile, settings) %}
  {% set consumers = basket_sql._step(plan, 'consumers', basket_sql._read_profile(profile, settings)) %}
  {% do basket_sql._check_offer_lists(plan, offers, consumers) %}

  {% set is_checked = basket_sql._row_count(plan, offers) is not none %}
  {% set lines = basket_sql._step(
    plan, 'log_lines', basket_sql._read_transcript(transcript, settings, offers, consumers, is_checked)
  ) %}
  {% set period = basket_sql._step(plan, 'period', basket_sql._offer_period(settings, lines)) %}
  {% set data = {
    'settings': settings,
    'offers': offers,
    'coupons': '(select * from ' ~ offers ~ ' where is_coupon)',
    'consumers': '(select * from ' ~ consumers ~ ' where complete_profile)'
      if settings.complete_only else consumers,
    'all_consumers': consumers,
    'period': period,
    'purchases': basket_sql._step(plan, 'purchases', basket_sql._purchases(settings, lines, period)),
    'offer_events': basket_sql._step(plan, 'offer_events', basket_sql._offer_events(lines, period)),
  } %}
  {% do data.update({'audit': basket_sql._step(plan, 'audit', basket_sql._offer_audit(data, lines))}) %}
  {% do basket_sql._check_offer_log(plan, data, lines) %}
  {% do basket_sql._release(plan, [lines]) %}
  {% do return(data) %}
{% endmacro %}


{# One row. The period ends just before `end_moment`; outcomes are known up to `last_moment`. #}
{% macro _offer_period(settings, lines) %}
with covered as (
  select
    {{ basket_sql._period_day(settings, 'start', 'min(day)') }} as first_day,
    {{ basket_sql._period_day(settings, 'end', 'max(day)') }} as last_day,
    count(distinct day) as logged_days,
    max(moment) as last_logged,
    count(*) filter (where event = 'viewed') > 0 as has_views
  from {{ lines }}
  where event is not null
),

closing as (
  select covered.*, (last_day + 1) * {{ basket_sql._microseconds_in('days') }} as midnight
  from covered
),

{# The zone's offset is looked up twice, in case the clocks change near that midnight. #}
guessed as (
  select closing.*, 2 * midnight - {{ basket_sql._local_moment(settings, 'midnight') }} as guess
  from closing
),

ended as (
  select guessed.*, midnight + guess - {{ basket_sql._local_moment(settings, 'guess') }} as end_moment
  from guessed
)

select
  first_day,
  last_day,
  logged_days,
  end_moment,
  least(last_logged, end_moment - 1) as last_moment,
  has_views
from ended
{% endmacro %}


{% macro _purchases(settings, lines, period) %}
select consumer, moment, day, cents
from {{ lines }} as log_lines
cross join {{ period }} as period
where event = 'transaction'
  and fault is null
  and day between period.first_day and period.last_day
  {%- if settings.refunds == 'ignore' %}
  and cents >= 0
  {%- endif %}
{% endmacro %}


{% macro _offer_events(lines, period) %}
select consumer, offer, event, logged_at, moment, day
from {{ lines }} as log_lines
cross join {{ period }} as period
where event <> 'transaction'
  and fault is null
  and day between period.first_day and period.last_day
{% endmacro %}


{# A row a view. In a log without views, a receipt counts as one. #}
{% macro _offer_views(data) -%}
select consumer, offer, moment, day
from {{ data.offer_events }} as offer_events
cross join {{ data.period }} as period
where event = case when period.has_views then 'viewed' else 'received' end
{% endmacro %}
