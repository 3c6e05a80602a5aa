{# A row a coupon receipt: whether it was used, and features from the events strictly before it. #}
{% macro training_set(portfolio, profile, transcript, window='view', bands=none, age_bands=none, income_bands=none, categories=none) %}
  {% set plan = basket_sql._new_plan() %}
  {% set select = basket_sql._plan_training_set(plan, portfolio, profile, transcript, window, bands, age_bands, income_bands, categories, **kwargs) %}
  {{ basket_sql._chain(plan, select) }}
{% endmacro %}


{% macro _plan_training_set(plan, portfolio, profile, transcript, window='view', bands=none, age_bands=none, income_bands=none, categories=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._training_set(plan, data, window, bands, age_bands, income_bands, categories)) %}
{% endmacro %}


{% macro _training_set(plan, data, window='view', bands=none, age_bands=none, income_bands=none, categories=none) %}
{% set outcomes = basket_sql._outcomes_step(plan, data) %}
{% set features = basket_sql._case_features(
  plan, data, outcomes, basket_sql._receipt_cases(data, outcomes),
  window, bands, age_bands, income_bands, categories
) %}
select
  consumers.consumer_id,
  coupons.offer_id,
  cases.received_at,
  cases.used,
  {{ basket_sql._named_columns(features.columns) }}
from {{ features.tables }}
order by cases.consumer, cases.moment, cases.offer
{% endmacro %}


{% macro _outcomes_step(plan, data) %}
  {% do return(basket_sql._step(plan, 'receipt_outcomes', basket_sql._receipt_outcomes(data, data.offers))) %}
{% endmacro %}


{#
  A case is a consumer, a coupon and the cutoff of the history that its features come from. These
  are the receipts whose outcome is known. `same_period` lets the outcome leak in, to show the harm.
#}
{% macro _receipt_cases(data, outcomes, same_period=false) %}
(
  select
    consumer,
    outcomes.offer,
    {{ 'period.end_moment' if same_period else 'moment' }} as cutoff,
    moment,
    expiry,
    logged_at as received_at,
    viewed_moment is not null as viewed,
    used_moment is not null as used
  from {{ outcomes }} as outcomes
  inner join {{ data.coupons }} as coupons on coupons.offer = outcomes.offer
  cross join {{ data.period }} as period
  where expiry <= period.last_moment
)
{% endmacro %}


{# Returns the `tables` to select from, with a row a case, and feature `columns`, also in `groups`. #}
{% macro _case_features(
  plan, data, outcomes, cases, window='view', bands=none, age_bands=none, income_bands=none, categories=none
) %}
  {% set cutoffs = '(select distinct consumer, cutoff from ' ~ cases ~ ' as cases)' %}
  {% set histories = basket_sql._histories(plan, data, cutoffs) %}
  {% set sensitivity = basket_sql._sensitivity_steps(plan, data, histories, window) %}
  {% set of_history = {
    'histories': histories.rows,
    'spend': basket_sql._step(plan, 'spend', basket_sql._spend_figures(data, histories, bands)),
    'baselines': sensitivity.baselines,
    'any_coupon': basket_sql._step(plan, 'mean_sensitivity', basket_sql._mean_sensitivity(sensitivity.viewed)),
    'bought': basket_sql._step(plan, 'purchase_history', basket_sql._purchase_history(data, histories)),
    'offered': basket_sql._step(plan, 'offer_history', basket_sql._offer_history(data, histories, outcomes, ['consumer'])),
  } %}
  {% set of_case = {
    'this_coupon': sensitivity.viewed,
    'this_offered': basket_sql._step(
      plan, 'coupon_history', basket_sql._offer_history(data, histories, outcomes, ['consumer', 'offer'])
    ),
  } %}

  {% set tables -%}
{{ cases }} as cases
inner join {{ data.consumers }} as consumers on consumers.consumer = cases.consumer
inner join {{ data.coupons }} as coupons on coupons.offer = cases.offer
cross join ({{ basket_sql._tenure_day(data) }}) as tenure
{%- for alias, relation in of_history.items() | list + of_case.items() | list %}
left join {{ relation }} as {{ alias }}
  on {{ alias }}.consumer = cases.consumer and {{ alias }}.cutoff = cases.cutoff
  {%- if alias in of_case %} and {{ alias }}.offer = cases.offer{% endif %}
{%- endfor %}
  {%- endset %}

  {% set groups = {
    'behaviour': basket_sql._behaviour_columns(bands),
    'response': basket_sql._response_columns(),
    'portfolio': basket_sql._portfolio_columns(plan, data, categories),
    'profile': basket_sql._profile_columns(plan, data, age_bands, income_bands, categories),
  } %}
  {% set columns = {} %}
  {% for group in groups.values() %}
    {% do columns.update(group) %}
  {% endfor %}
  {% do return({'tables': tables, 'columns': columns, 'groups': groups}) %}
{% endmacro %}


{# What the consumer did, whichever coupon is in question. #}
{% macro _behaviour_columns(bands) %}
  {% set ratio = basket_sql._offer_ratio %}
  {% set columns = {'history_days': 'histories.days'} %}
  {% for column in basket_sql._spend_columns(bands) %}
    {% do columns.update({column: 'spend.' ~ column}) %}
  {% endfor %}
  {% do columns.update({
    'baseline_spend': 'baselines.baseline_spend',
    'avg_effective_spend': 'any_coupon.effective_spend',
    'avg_sensitivity': 'any_coupon.sensitivity',
    'purchases_per_day': ratio('coalesce(bought.purchases, 0)', 'histories.days'),
    'avg_purchase': 'bought.avg_purchase',
    'typical_purchase': 'bought.typical_purchase',
    'days_since_purchase': 'bought.days_since_purchase',
    'offers_received': 'coalesce(offered.received, 0)',
    'coupons_used': 'coalesce(offered.used, 0)',
    'coupons_pending': 'coalesce(offered.pending, 0)',
    'view_rate': ratio('offered.viewed', 'offered.received'),
    'use_rate': ratio('offered.used', 'offered.coupons'),
    'avg_hours_to_view': 'offered.avg_hours_to_view',
  }) %}
  {% do return(columns) %}
{% endmacro %}


{# What the consumer did with this coupon, and how their spend compares with its terms. #}
{% macro _response_columns() %}
  {% set ratio = basket_sql._offer_ratio %}
  {% do return({
    'window_days': 'coalesce(this_coupon.window_days, 0)',
    'effective_spend': 'this_coupon.effective_spend',
    'sensitivity': 'this_coupon.sensitivity',
    'purchase_to_difficulty': ratio('bought.avg_purchase', 'coupons.difficulty'),
    'typical_to_difficulty': ratio('bought.typical_purchase', 'coupons.difficulty'),
    'pace_to_difficulty': ratio('spend.avg_daily_spend * coupons.duration', 'coupons.difficulty'),
    'this_coupon_received': 'coalesce(this_offered.received, 0)',
    'this_coupon_used': 'coalesce(this_offered.used, 0)',
    'this_coupon_pending': 'coalesce(this_offered.pending, 0)',
    'this_coupon_days_left': 'coalesce(this_offered.days_left, 0)',
  }) %}
{% endmacro %}


{# A row a history with a viewed coupon. #}
{% macro _mean_sensitivity(viewed) -%}
select consumer, cutoff, avg(effective_spend) as effective_spend, avg(sensitivity) as sensitivity
from {{ viewed }} as viewed
group by consumer, cutoff
{% endmacro %}


{# A row a history with a purchase. #}
{% macro _purchase_history(data, histories) -%}
{% set facts = 'select * from ' ~ data.purchases ~ ' as purchases where cents > 0' %}
{# Whole numbers add up to the same in any order. #}
{% set figures = {
  'purchases': ['sum', '1'],
  'cents': ['sum', 'cents'],
  'nano_logs': ['sum', 'cast(round(1e9 * ln(' ~ basket_sql._double('cents') ~ ')) as bigint)'],
  'latest': ['max', 'moment'],
} %}
select
  consumer,
  cutoff,
  cast(purchases as bigint) as purchases,
  {{ basket_sql._offer_ratio('cents', '100 * purchases') }} as avg_purchase,
  {# The geometric mean, which one huge order does not carry off. #}
  exp({{ basket_sql._offer_ratio('nano_logs', '1e9 * purchases') }}) / 100 as typical_purchase,
  {{ basket_sql._offer_ratio('cutoff - latest', basket_sql._microseconds_in('days')) }} as days_since_purchase
from ({{ basket_sql._history_totals(data, histories, facts, figures) }}) as totals
{% endmacro %}


{# A row a history with a receipt, or a history and offer: what had come of its receipts by then. #}
{% macro _offer_history(data, histories, outcomes, keys) -%}
{% set facts %}
  {%- for stage, moment, condition in [
    ['received', 'moment', 'true'],
    ['viewed', 'viewed_moment', 'viewed_moment is not null'],
    ['used', 'used_moment', 'is_coupon and used_moment is not null'],
    ['expired', 'expiry', 'is_coupon and used_moment is null'],
  ] %}
  select
    consumer,
    outcomes.offer,
    is_coupon,
    '{{ stage }}' as stage,
    {{ basket_sql._day_of(data.settings, moment) }} as day,
    {{ moment }} as moment,
    expiry,
    {{ moment }} - outcomes.moment as wait
  from {{ outcomes }} as outcomes
  inner join {{ data.offers }} as offers on offers.offer = outcomes.offer
  where {{ condition }}
  {{ 'union all' if not loop.last }}
  {%- endfor %}
{% endset %}
{% set counts = {
  'received': "stage = 'received'",
  'coupons': "stage = 'received' and is_coupon",
  'viewed': "stage = 'viewed'",
  'used': "stage = 'used'",
  'expired': "stage = 'expired'",
} %}
{% set figures = {'waits': ['sum', "case when stage = 'viewed' then wait end"], 'expiry': ['max', 'expiry']} %}
{% for name, condition in counts.items() %}
  {% do figures.update({name: ['sum', 'case when ' ~ condition ~ ' then 1 else 0 end']}) %}
{% endfor %}
select
  {{ keys | join(', ') }},
  cutoff,
  {%- for name in ['received', 'coupons', 'viewed', 'used'] %}
  cast({{ name }} as bigint) as {{ name }},
  {%- endfor %}
  cast(coupons - used - expired as bigint) as pending,
  {# Until then, a completion is credited to the earlier receipt. #}
  {{ basket_sql._offer_ratio('greatest(expiry - cutoff, 0)', basket_sql._microseconds_in('days')) }} as days_left,
  {{ basket_sql._offer_ratio('waits', 'viewed * ' ~ basket_sql._microseconds_in('hours')) }} as avg_hours_to_view
from ({{ basket_sql._history_totals(data, histories, facts, figures, keys) }}) as totals
{% endmacro %}
