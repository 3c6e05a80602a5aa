{# A row a consumer and coupon: daily spend in the coupon's window, against days free of coupons. #}
{% macro sensitivity(portfolio, profile, transcript, window='view', wide=false, coupons=none) %}
  {% set plan = basket_sql._new_plan() %}
  {% set select = basket_sql._plan_sensitivity(plan, portfolio, profile, transcript, window, wide, coupons, **kwargs) %}
  {{ basket_sql._chain(plan, select) }}
{% endmacro %}


{% macro _plan_sensitivity(plan, portfolio, profile, transcript, window='view', wide=false, coupons=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._sensitivity(plan, data, window, wide, coupons)) %}
{% endmacro %}


{% macro _sensitivity(plan, data, window='view', wide=false, coupons=none) %}
  {% set histories = basket_sql._whole_histories(data) %}
  {% set daily_spend = basket_sql._step(plan, 'daily_spend', basket_sql._daily_spend(data, histories)) %}
  {% set figures = basket_sql._sensitivity_steps(plan, data, histories, daily_spend, window) %}
  {% if wide %}
    {% do return(basket_sql._column_a_coupon(plan, data, figures.viewed, 'sensitivity', coupons)) %}
  {% endif %}
select
  consumers.consumer_id,
  coupons.offer_id,
  coalesce(viewed.window_days, 0) as window_days,
  viewed.effective_spend,
  baselines.baseline_spend,
  viewed.sensitivity
from {{ data.consumers }} as consumers
inner join {{ figures.baselines }} as baselines on baselines.consumer = consumers.consumer
cross join {{ data.coupons }} as coupons
left join {{ figures.viewed }} as viewed
  on viewed.consumer = consumers.consumer and viewed.offer = coupons.offer
order by consumers.consumer, coupons.offer
{% endmacro %}


{# Returns `baselines`, with a row a history, and `viewed`, with a row a history and viewed coupon. #}
{% macro _sensitivity_steps(plan, data, histories, daily_spend, window) %}
  {% set windows = basket_sql._step(plan, 'windows', basket_sql._coupon_windows(data, histories, window)) %}
  {% set baselines = basket_sql._step(
    plan, 'baselines', basket_sql._baseline_spend(histories, daily_spend, windows)
  ) %}
  {% set viewed = basket_sql._step(
    plan, 'sensitivities', basket_sql._effective_spend(data, daily_spend, windows, baselines)
  ) %}
  {% do basket_sql._release(plan, [windows]) %}
  {% do return({'baselines': baselines, 'viewed': viewed}) %}
{% endmacro %}


{# A row a history and view of a coupon: the days from the view on, cut at the history's end. #}
{% macro _coupon_windows(data, histories, window) -%}
{% do basket_sql._offer_choice('window', window, ['view', 'valid']) %}
with spans as (
  {%- if window == 'view' %}
  select consumer, views.offer, moment, day, day + cast(ceil(duration) as integer) - 1 as last_day
  from ({{ basket_sql._offer_views(data) }}) as views
  inner join {{ data.coupons }} as coupons on coupons.offer = views.offer
  {%- else %}
  select
    views.consumer,
    views.offer,
    views.moment,
    views.day,
    {{ basket_sql._day_of(data.settings, '(receipts.expiry - 1)') }} as last_day
  from ({{ basket_sql._offer_views(data) }}) as views
  inner join ({{ basket_sql._receipts(data, data.coupons) }}) as receipts
    on receipts.consumer = views.consumer
    and receipts.offer = views.offer
    and views.moment >= receipts.moment
    and views.moment < receipts.expiry
  {%- endif %}
)

select
  histories.consumer,
  histories.cutoff,
  spans.offer,
  spans.day as first_day,
  least(spans.last_day, histories.last_day) as last_day
from {{ histories }} as histories
inner join spans on spans.consumer = histories.consumer and spans.moment < histories.cutoff
{% endmacro %}


{# The windows that share these keys, trimmed so that no day is in two of them. #}
{% macro _united_windows(windows, keys) %}
select *
from (
  select
    {{ keys }},
    greatest(first_day, 1 + max(last_day) over (
      partition by {{ keys }} order by first_day, last_day
      rows between unbounded preceding and 1 preceding
    )) as first_day,
    last_day
  from {{ windows }} as windows
) as trimmed
where first_day <= last_day
{% endmacro %}


{# A row for each value of the keys: the days in its windows, and the cents spent on them. #}
{% macro _spend_in_windows(daily_spend, windows, keys) -%}
{% set united_keys = 'united.' ~ keys | join(', united.') %}
select
  {{ keys | join(', ') }},
  cast(sum(last_day - first_day + 1) as bigint) as days,
  cast(coalesce(sum(cents), 0) as bigint) as cents
from (
  select {{ united_keys }}, first_day, last_day, sum(daily_spend.cents) as cents
  from ({{ basket_sql._united_windows(windows, keys | join(', ')) }}) as united
  left join {{ daily_spend }} as daily_spend
    on daily_spend.consumer = united.consumer
    and daily_spend.cutoff = united.cutoff
    and daily_spend.day between united.first_day and united.last_day
  group by {{ united_keys }}, first_day, last_day
) as stretches
group by {{ keys | join(', ') }}
{% endmacro %}


{# A row a history: the mean spend on the days outside every coupon's window. #}
{% macro _baseline_spend(histories, daily_spend, windows) -%}
with covered as ({{ basket_sql._spend_in_windows(daily_spend, windows, ['consumer', 'cutoff']) }}),

totals as (
  select consumer, cutoff, sum(cents) as cents from {{ daily_spend }} group by consumer, cutoff
)

select
  histories.consumer,
  histories.cutoff,
  {{ basket_sql._offer_ratio(
    'coalesce(totals.cents, 0) - coalesce(covered.cents, 0)',
    '100 * (histories.days - coalesce(covered.days, 0))'
  ) }} as baseline_spend
from {{ histories }} as histories
left join totals on totals.consumer = histories.consumer and totals.cutoff = histories.cutoff
left join covered on covered.consumer = histories.consumer and covered.cutoff = histories.cutoff
{% endmacro %}


{# A row a history and viewed coupon. #}
{% macro _effective_spend(data, daily_spend, windows, baselines) -%}
with effective as (
  select
    consumer,
    cutoff,
    offer,
    days as window_days,
    {{ basket_sql._offer_ratio('cents', '100 * days') }} as effective_spend
  from ({{ basket_sql._spend_in_windows(daily_spend, windows, ['consumer', 'cutoff', 'offer']) }}) as spent
)

select effective.*, (effective_spend - baseline_spend) / nullif(difficulty, 0) as sensitivity
from effective
inner join {{ baselines }} as baselines
  on baselines.consumer = effective.consumer and baselines.cutoff = effective.cutoff
inner join {{ data.offers }} as offers on offers.offer = effective.offer
{% endmacro %}
