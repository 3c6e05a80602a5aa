{# The tables of a trained model. Their formulas are in offers/metrics.sql, ranking.sql and policies.sql. #}

{# One row per row of `scores`, with the ids of its consumer and coupon. #}
{% macro _named_scores(data, scores, of_receipts=false) -%}
select consumer_id, offer_id, {{ 'received_at, used, ' if of_receipts }}probability, predicted
from {{ scores }} as scores
inner join {{ data.consumers }} as consumers on consumers.consumer = scores.consumer
inner join {{ data.coupons }} as coupons on coupons.offer = scores.offer
order by scores.consumer, {{ 'scores.moment, ' if of_receipts }}scores.offer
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
