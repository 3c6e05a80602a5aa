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
  {% do basket_sql._check_wide(wide, coupons) %}
  {% set figures = basket_sql._sensitivity_steps(plan, data, basket_sql._whole_histories(data), window) %}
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
{% macro _sensitivity_steps(plan, data, histories, window) %}
  {% set windows = basket_sql._step(plan, 'windows', basket_sql._coupon_windows(data, window)) %}
  {% set baselines = basket_sql._step(plan, 'baselines', basket_sql._baseline_spend(data, histories, windows)) %}
  {% set viewed = basket_sql._step(
    plan, 'sensitivities', basket_sql._effective_spend(data, histories, windows, baselines)
  ) %}
  {% do basket_sql._release(plan, [windows]) %}
  {% do return({'baselines': baselines, 'viewed': viewed}) %}
{% endmacro %}


{# A row a view of a coupon: the days from the view on, cut at the period's end. #}
{% macro _coupon_windows(data, window) -%}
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

select consumer, offer, moment, day as first_day, least(spans.last_day, period.last_day) as last_day
from spans
cross join {{ data.period }} as period
{% endmacro %}


{#
  A row a day in the windows that share these keys, and a row a transaction on such a day. The day
  counts from the first view that covers it, so a view later in the day is not known at a receipt.
#}
{% macro _window_facts(data, windows, keys) -%}
with trimmed as (
  select
    {{ keys }},
    moment,
    greatest(first_day, 1 + max(last_day) over (
      partition by {{ keys }} order by moment, last_day
      rows between unbounded preceding and 1 preceding
    )) as first_day,
    last_day
  from {{ windows }} as windows
),

open_days as (
  select {{ keys }}, moment, {{ basket_sql._each_integer('first_day', 'last_day') }} as day
  from trimmed
  where first_day <= last_day
)

select {{ keys }}, day, moment, 1 as days, 0 as cents from open_days
union all
select open_days.{{ keys | replace(', ', ', open_days.') }}, open_days.day, greatest(open_days.moment, purchases.moment), 0, cents
from open_days
inner join {{ data.purchases }} as purchases
  on purchases.consumer = open_days.consumer and purchases.day = open_days.day
{% endmacro %}


{# A row a history: the mean spend on the days outside every coupon's window. #}
{% macro _baseline_spend(data, histories, windows) -%}
{% set facts %}
  select consumer, day, moment, 0 as days, cents from {{ data.purchases }} as purchases
  union all
  select consumer, day, moment, days, -cents
  from ({{ basket_sql._window_facts(data, windows, 'consumer') }}) as covered
{% endset %}
{% set figures = {'covered_days': ['sum', 'days'], 'free_cents': ['sum', 'cents']} %}
select
  histories.consumer,
  histories.cutoff,
  {{ basket_sql._offer_ratio('coalesce(free_cents, 0)', '100 * (days - coalesce(covered_days, 0))') }}
    as baseline_spend
from {{ histories.rows }} as histories
left join ({{ basket_sql._history_totals(data, histories, facts, figures) }}) as totals
  on totals.consumer = histories.consumer and totals.cutoff = histories.cutoff
{% endmacro %}


{# A row a history and viewed coupon. #}
{% macro _effective_spend(data, histories, windows, baselines) -%}
{% set facts = basket_sql._window_facts(data, windows, 'consumer, offer') %}
{% set figures = {'days': ['sum', 'days'], 'cents': ['sum', 'cents']} %}
with effective as (
  select
    consumer,
    cutoff,
    offer,
    cast(days as bigint) as window_days,
    {{ basket_sql._offer_ratio('cents', '100 * days') }} as effective_spend
  from ({{ basket_sql._history_totals(data, histories, facts, figures, ['consumer', 'offer']) }}) as totals
)

select effective.*, (effective_spend - baseline_spend) / nullif(difficulty, 0) as sensitivity
from effective
inner join {{ baselines }} as baselines
  on baselines.consumer = effective.consumer and baselines.cutoff = effective.cutoff
inner join {{ data.offers }} as offers on offers.offer = effective.offer
{% endmacro %}
