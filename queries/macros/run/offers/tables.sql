{# The steps of each table, and its last SELECT. Python and the public macros both call these. #}

{% macro _daily(plan, data, window='view', wide=false, coupons=none, consumer_id=none) %}
  {% do basket_sql._offer_choice('window', window, ['view', 'valid']) %}
  {% set ids = basket_sql._wide_coupons(plan, data, wide, coupons) %}
  {% set data = basket_sql._one_consumer(plan, data, consumer_id) %}
  {% set days = basket_sql._step(plan, 'coupon_days', basket_sql._coupon_days(data, window)) %}
  {% set marks = {} %}
  {% for state in ['viewed', 'open', 'used'] %}
    {% set in_state = "state = '" ~ state ~ "'" %}
    {% for id in ids %}
      {% set is_marked = in_state ~ ' and id_text = ' ~ basket_sql._literal(id) %}
      {% do marks.update({state ~ '_' ~ id: 'count(case when ' ~ is_marked ~ ' then 1 end) > 0'}) %}
    {% endfor %}
    {% if not wide %}
      {% set offers = basket_sql._dialect('collect_where', 'offer_id', 'coupons.offer', in_state) %}
      {% do marks.update({state: offers}) %}
    {% endif %}
  {% endfor %}
  {% do return(basket_sql._daily_table(data, days, marks, 'false' if wide else basket_sql._list([]))) %}
{% endmacro %}


{# One row per consumer: their spend features over the whole period. #}
{% macro _spend(plan, data, bands=none) -%}
{%- set bands = basket_sql._spend_bands(bands) -%}
{%- set figures = basket_sql._history_days(data, data.whole_histories, bands) -%}
select
  consumer_id, avg_daily_spend, max_daily_spend, min_daily_spend, std_daily_spend, days_no_spend,
  {{ bands | join(', ') }}
from ({{ basket_sql._spend_features(data.whole_histories, figures, bands) }}) as spend
inner join {{ data.consumers }} as consumers on consumers.consumer = spend.consumer
order by consumers.consumer
{% endmacro %}


{# One row per consumer and coupon: their sensitivity over the whole period. #}
{% macro _sensitivity(plan, data, window='view', wide=false, coupons=none) -%}
{%- set ids = basket_sql._wide_coupons(plan, data, wide, coupons) -%}
{%- set baselines, viewed = basket_sql._sensitivity_steps(plan, data, data.whole_histories, window) -%}
{%- if wide %}
  {%- do return(basket_sql._column_per_coupon(data, viewed, 'sensitivity', ids)) %}
{%- endif -%}
select
  consumers.consumer_id,
  coupons.offer_id,
  coalesce(viewed.window_days, 0) as window_days,
  viewed.effective_spend,
  baselines.baseline_spend,
  viewed.sensitivity
from {{ data.consumers }} as consumers
inner join {{ baselines }} as baselines on baselines.consumer = consumers.consumer
cross join {{ data.coupons }} as coupons
left join {{ viewed }} as viewed on viewed.consumer = consumers.consumer and viewed.offer = coupons.offer
order by consumers.consumer, coupons.offer
{% endmacro %}


{# Returns the steps of the baselines and of the sensitivities. #}
{% macro _sensitivity_steps(plan, data, histories, window) %}
  {% do basket_sql._offer_choice('window', window, ['view', 'valid']) %}
  {% set windows = basket_sql._step(plan, 'windows', basket_sql._coupon_windows(data, window)) %}
  {% set totals = basket_sql._step(plan, 'window_totals', basket_sql._window_totals(data, histories, windows)) %}
  {% set baselines = basket_sql._step(plan, 'baselines', basket_sql._baseline_spend(data, histories, totals)) %}
  {% set select = basket_sql._coupon_sensitivity(data, totals, baselines) %}
  {% set viewed = basket_sql._step(plan, 'sensitivities', select) %}
  {% do basket_sql._release(plan, [windows, totals]) %}
  {% do return([baselines, viewed]) %}
{% endmacro %}


{# One row per consumer and coupon: whether it was received, and whether it was used. #}
{% macro _targets(plan, data, wide=false, coupons=none) -%}
{%- set ids = basket_sql._wide_coupons(plan, data, wide, coupons) -%}
{%- set received = basket_sql._step(plan, 'received', basket_sql._coupon_targets(data)) -%}
{%- if wide %}
  {%- do return(basket_sql._column_per_coupon(data, received, 'used', ids)) %}
{%- endif -%}
select
  consumers.consumer_id,
  coupons.offer_id,
  pairs.consumer is not null as received,
  coalesce(pairs.used, false) as used
from {{ data.consumers }} as consumers
cross join {{ data.coupons }} as coupons
left join {{ received }} as pairs on pairs.consumer = consumers.consumer and pairs.offer = coupons.offer
order by consumers.consumer, coupons.offer
{% endmacro %}


{% macro _training_set(plan, data, window, bands, age_bands, income_bands, categories) %}
{%- set outcomes = basket_sql._step(plan, 'receipt_outcomes', basket_sql._receipt_outcomes(data, data.offers)) -%}
{%- set cases = basket_sql._receipt_cases(data, outcomes) -%}
{{ basket_sql._feature_rows(
  data,
  basket_sql._feature_steps(plan, data, outcomes, cases, window, bands, age_bands, income_bands, categories),
  ['consumers.consumer_id', 'coupons.offer_id', 'cases.received_at', 'cases.used']
) }}
order by cases.consumer, cases.moment, cases.offer
{% endmacro %}


{# What `_feature_rows` reads. #}
{% macro _feature_steps(
  plan, data, outcomes, cases, window='view', bands=none, age_bands=none, income_bands=none, categories=none
) %}
  {% set bands = basket_sql._spend_bands(bands) %}
  {% set histories = basket_sql._step(plan, 'histories', basket_sql._histories(data, cases)) %}
  {% set baselines, viewed = basket_sql._sensitivity_steps(plan, data, histories, window) %}
  {% set days = basket_sql._history_days(data, histories, bands) %}
  {% do return({
    'cases': cases,
    'histories': histories,
    'baselines': baselines,
    'this_coupon': viewed,
    'spend': basket_sql._step(plan, 'spend', basket_sql._spend_features(histories, days, bands)),
    'bought': basket_sql._step(plan, 'purchase_history', basket_sql._purchase_history(data, histories)),
    'offered': basket_sql._step(plan, 'offer_history', basket_sql._offer_history(data, histories, outcomes)),
    'this_offered': basket_sql._step(
      plan, 'coupon_history', basket_sql._offer_history(data, histories, outcomes, 'consumer, offer')
    ),
    'bands': bands | list,
    'portfolio_flags': basket_sql._portfolio_flags(plan, data, categories),
    'profile_flags': basket_sql._profile_flags(plan, data, age_bands, income_bands, categories),
    'portfolio_extras': basket_sql._extra_features(plan, data, 'portfolio', categories),
    'profile_extras': basket_sql._extra_features(plan, data, 'profile', categories),
  }) %}
{% endmacro %}


{# The same data with one consumer in it, if one is named. #}
{% macro _one_consumer(plan, data, consumer_id) %}
  {% if consumer_id is none %}
    {% do return(data) %}
  {% endif %}
  {% set select %}
    select * from {{ data.consumers }} as consumers
    where id_text = {{ basket_sql._literal(basket_sql._given_id_text(consumer_id)) }}
  {% endset %}
  {% set consumer = basket_sql._step(plan, 'one_consumer', select) %}
  {% if basket_sql._row_count(plan, consumer) == 0 %}
    {% do basket_sql._refuse(
      "There is no consumer '" ~ consumer_id ~ "' in the profile"
      ~ (' with complete details' if data.settings.complete_only else '')
      ~ '. Give the whole id, as it stands there.'
    ) %}
  {% endif %}
  {% do return(dict(data, consumers=consumer)) %}
{% endmacro %}
