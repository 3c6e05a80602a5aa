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
  {% set histories = basket_sql._step(plan, 'histories', basket_sql._histories(data, cutoffs)) %}
  {% set daily_spend = basket_sql._step(plan, 'daily_spend', basket_sql._daily_spend(data, histories)) %}
  {% set sensitivity = basket_sql._sensitivity_steps(plan, data, histories, daily_spend, window) %}
  {% set of_history = {
    'histories': histories,
    'spend': basket_sql._step(plan, 'spend', basket_sql._spend_figures(histories, daily_spend, bands)),
    'baselines': sensitivity.baselines,
    'any_coupon': basket_sql._step(plan, 'mean_sensitivity', basket_sql._mean_sensitivity(sensitivity.viewed)),
    'bought': basket_sql._step(plan, 'purchase_history', basket_sql._purchase_history(data, histories)),
    'offered': basket_sql._step(plan, 'offer_history', basket_sql._offer_history(data, histories, outcomes, false)),
  } %}
  {% set of_case = {
    'this_coupon': sensitivity.viewed,
    'this_offered': basket_sql._step(plan, 'coupon_history', basket_sql._offer_history(data, histories, outcomes, true)),
  } %}
  {% do basket_sql._release(plan, [daily_spend]) %}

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
select
  histories.consumer,
  histories.cutoff,
  count(*) as purchases,
  {{ basket_sql._offer_ratio('sum(cents)', '100 * count(*)') }} as avg_purchase,
  {# The geometric mean, which one huge order does not carry off. #}
  exp(avg(ln({{ basket_sql._double('cents') }}))) / 100 as typical_purchase,
  {{ basket_sql._offer_ratio('min(histories.cutoff - moment)', basket_sql._microseconds_in('days')) }}
    as days_since_purchase
from {{ histories }} as histories
inner join {{ data.purchases }} as purchases
  on purchases.consumer = histories.consumer and purchases.moment < histories.cutoff
where cents > 0
group by histories.consumer, histories.cutoff
{% endmacro %}


{# A row a history with a receipt, or a history and offer: what had come of its receipts by then. #}
{% macro _offer_history(data, histories, outcomes, by_offer) -%}
{% set keys = 'consumer, cutoff, offer' if by_offer else 'consumer, cutoff' %}
with earlier as (
  select
    histories.consumer,
    histories.cutoff,
    outcomes.offer,
    offers.is_coupon,
    expiry >= cutoff as unexpired,
    case when viewed_moment < cutoff then viewed_moment - moment end as time_to_view,
    offers.is_coupon and coalesce(used_moment < cutoff, false) as used
  from {{ histories }} as histories
  inner join {{ outcomes }} as outcomes
    on outcomes.consumer = histories.consumer and outcomes.moment < histories.cutoff
  inner join {{ data.offers }} as offers on offers.offer = outcomes.offer
)

select
  {{ keys }},
  count(*) as received,
  count(*) filter (where is_coupon) as coupons,
  count(time_to_view) as viewed,
  count(*) filter (where used) as used,
  count(*) filter (where is_coupon and unexpired and not used) as pending,
  {{ basket_sql._offer_ratio('sum(time_to_view)', 'count(time_to_view) * ' ~ basket_sql._microseconds_in('hours')) }}
    as avg_hours_to_view
from earlier
group by {{ keys }}
{% endmacro %}
