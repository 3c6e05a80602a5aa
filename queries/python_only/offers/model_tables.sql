{# The tables of a trained model. Their formulas are in offers/metrics.sql, ranking.sql and policies.sql. #}

{# One row per test receipt: its outcome, and the probability that the model gave it. #}
{% macro _coupon_holdout(data, scores) -%}
select consumers.consumer_id, offers.offer_id, received_at, used, probability, predicted
from {{ scores }} as scores
inner join {{ data.consumers }} as consumers on consumers.consumer = scores.consumer
inner join {{ data.offers }} as offers on offers.offer = scores.offer
order by scores.consumer, scores.moment, scores.offer
{% endmacro %}


{# One row per consumer and coupon: the probability of its use. #}
{% macro _coupon_predictions(data, scores) -%}
select consumers.consumer_id, coupons.offer_id, probability, predicted
from {{ scores }} as scores
inner join {{ data.consumers }} as consumers on consumers.consumer = scores.consumer
inner join {{ data.coupons }} as coupons on coupons.offer = scores.offer
order by scores.consumer, scores.offer
{% endmacro %}


{# One row per model, best first: the mean of each metric over the coupons. #}
{% macro _model_comparison(data, models) -%}
select *
from (
  {%- for model, features, scores in models %}
  select
    {{ basket_sql._literal(model) }} as model,
    {{ basket_sql._literal(features) }} as features
    {%- for metric in ['roc_auc', 'recall', 'precision', 'accuracy', 'brier'] %},
    avg({{ basket_sql._quote(metric) }}) as {{ basket_sql._quote(metric) }}
    {%- endfor %}
  from ({{ basket_sql._coupon_metrics(data, scores) }}) as metrics
  {{ 'union all' if not loop.last }}
  {%- endfor %}
) as means
order by roc_auc desc nulls last, model, features
{% endmacro %}


{# One row per consumer: their best coupon. By uplift, offer_id is null if it is best to send nothing. #}
{% macro _best_coupons(data, scores, metrics, rank_by, uplifts=none, budget=none) -%}
{%- set candidates = 'valued' if budget is none else '(' ~ basket_sql._affordable('valued', budget) ~ ')' -%}
with valued as (
  select scored.*{{ ', uplift' if uplifts }}
  from ({{ basket_sql._valued_coupons(data, scores, metrics) }}) as scored
  inner join {{ data.consumers }} as consumers on consumers.consumer = scored.consumer
  {%- if uplifts %}
  inner join {{ uplifts }} as uplifts on uplifts.consumer = scored.consumer and uplifts.offer = scored.offer
  where uplift > 0
  {%- endif %}
)

select
  consumers.consumer_id, offer_id, probability, difficulty, expected_spend
  {%- if rank_by == 'auc_weighted' %},
  roc_auc, auc_weighted
  {%- elif rank_by == 'uplift' %},
  coalesce(reward, 0) as reward, coalesce(uplift, 0) as uplift
  {%- endif %}
from {{ data.consumers }} as consumers
left join ({{ basket_sql._top_coupon(candidates, 'consumer', rank_by) }}) as chosen
  on chosen.consumer = consumers.consumer
order by consumers.consumer
{% endmacro %}


{# The policies' table. `scores`, if given, has a probability for each decision and coupon. #}
{% macro _policies(plan, data, estimates, scores=none, metrics=none) %}
  {% set choices = basket_sql._step(plan, 'choice_values', basket_sql._choice_values(estimates)) %}
  {% set valued = scores and '(' ~ basket_sql._valued_coupons(data, scores, metrics) ~ ')' %}
  {% set values = basket_sql._step(plan, 'policy_values', basket_sql._policy_values(choices, valued)) %}
  {% do return(basket_sql._policy_intervals(data, values)) %}
{% endmacro %}
