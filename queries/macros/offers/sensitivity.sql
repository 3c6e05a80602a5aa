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
  from {{ data.views }} as views
  inner join {{ data.coupons }} as coupons on coupons.offer = views.offer
  {%- else %}
  select
    views.consumer,
    views.offer,
    views.moment,
    views.day,
    {{ basket_sql._day_of(data.settings, '(receipts.expiry - 1)') }} as last_day
  from {{ data.views }} as views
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
  A row a span of days that a view adds to the windows with these keys, and a row a transaction on
  such a day. Both count from that view, so a view later in the day is not known at a receipt.
#}
{% macro _window_facts(data, windows, keys) -%}
{% set listed = keys | join(', ') %}
{% set block = 'cast(floor(' ~ basket_sql._double('%s') ~ ' / 16) as integer)' %}
with trimmed as (
  select
    {{ listed }},
    moment,
    first_day as day,
    greatest(first_day, 1 + max(last_day) over (
      partition by {{ listed }} order by moment, last_day
      rows between unbounded preceding and 1 preceding
    )) as first_day,
    last_day
  from {{ windows }} as windows
),

spans as (select * from trimmed where first_day <= last_day),

-- Spans meet transactions in blocks of 16 days, so that the work grows in step with the period.
blocks as (
  select spans.*, {{ basket_sql._each_integer(block % 'first_day', block % 'last_day') }} as block from spans
)

select {{ listed }}, day, moment, last_day - first_day + 1 as days, last_day as open_until, 0 as cents
from spans
union all
select blocks.{{ keys | join(', blocks.') }}, purchases.day, greatest(blocks.moment, purchases.moment), 0, null, cents
from blocks
inner join {{ data.purchases }} as purchases
  on purchases.consumer = blocks.consumer
  and {{ block % 'purchases.day' }} = block
  and purchases.day between first_day and last_day
{% endmacro %}


{# A row a history with a view, or a history and coupon: the days in windows, and their spend. #}
{% macro _window_totals(data, histories, windows, keys) -%}
{% set facts = basket_sql._window_facts(data, windows, keys) %}
{% set figures = {'days': ['sum', 'days'], 'open_until': ['max', 'open_until'], 'cents': ['sum', 'cents']} %}
select
  {{ keys | join(', ') }},
  cutoff,
  -- A window that is still open counts up to the history's last day.
  cast(days - greatest(open_until - last_day, 0) as bigint) as window_days,
  cents as window_cents
from ({{ basket_sql._history_totals(data, histories, facts, figures, keys) }}) as totals
{% endmacro %}


{# A row a history: the mean spend on the days outside every coupon's window. #}
{% macro _baseline_spend(data, histories, windows) -%}
{% set purchases = 'select * from ' ~ data.purchases ~ ' as purchases' %}
select
  histories.consumer,
  histories.cutoff,
  {{ basket_sql._offer_ratio(
    'coalesce(cents, 0) - coalesce(window_cents, 0)', '100 * (days - coalesce(window_days, 0))'
  ) }} as baseline_spend
from {{ histories.rows }} as histories
left join ({{ basket_sql._history_totals(data, histories, purchases, {'cents': ['sum', 'cents']}) }}) as spent
  on spent.consumer = histories.consumer and spent.cutoff = histories.cutoff
left join ({{ basket_sql._window_totals(data, histories, windows, ['consumer']) }}) as covered
  on covered.consumer = histories.consumer and covered.cutoff = histories.cutoff
{% endmacro %}


{# A row a history and viewed coupon. #}
{% macro _effective_spend(data, histories, windows, baselines) -%}
with effective as (
  select
    consumer,
    cutoff,
    offer,
    window_days,
    {{ basket_sql._offer_ratio('window_cents', '100 * window_days') }} as effective_spend
  from ({{ basket_sql._window_totals(data, histories, windows, ['consumer', 'offer']) }}) as totals
)

select effective.*, (effective_spend - baseline_spend) / nullif(difficulty, 0) as sensitivity
from effective
inner join {{ baselines }} as baselines
  on baselines.consumer = effective.consumer and baselines.cutoff = effective.cutoff
inner join {{ data.offers }} as offers on offers.offer = effective.offer
{% endmacro %}
