{# `scores` has a row a held-out receipt: consumer, offer, moment, used, probability and predicted. #}

{% macro _coupon_holdout(data, scores) %}
select consumers.consumer_id, offers.offer_id, received_at, used, probability, predicted
from {{ scores }} as scores
inner join {{ data.consumers }} as consumers on consumers.consumer = scores.consumer
inner join {{ data.offers }} as offers on offers.offer = scores.offer
order by scores.consumer, scores.moment, scores.offer
{% endmacro %}


{# A row a coupon. ROC AUC is the Mann-Whitney statistic, in which ties count half. #}
{% macro _coupon_metrics(data, scores) -%}
{% set ratio = basket_sql._offer_ratio %}
with ranked as (
  select
    scores.*,
    rank() over (partition by offer order by probability)
      + {{ basket_sql._double('count(*) over (partition by offer, probability) - 1') }} / 2 as mid_rank
  from {{ scores }} as scores
),

counts as (
  select
    offer,
    count(*) as receipts,
    count(*) filter (where used) as uses,
    count(*) filter (where predicted) as predictions,
    count(*) filter (where used and predicted) as hits,
    count(*) filter (where used = predicted) as correct,
    sum(mid_rank) filter (where used) as rank_sum,
    avg(power(probability - case when used then 1 else 0 end, 2)) as brier,
    max(threshold) as threshold
  from ranked
  group by offer
)

select
  offers.offer_id,
  {{ ratio('2 * rank_sum - uses * (uses + 1)', '2 * uses * (receipts - uses)') }} as roc_auc,
  {{ ratio('hits', 'uses') }} as recall,
  {{ ratio('hits', 'predictions') }} as {{ basket_sql._quote('precision') }},
  {{ ratio('correct', 'receipts') }} as accuracy,
  brier,
  threshold,
  receipts,
  uses
from counts
inner join {{ data.offers }} as offers on offers.offer = counts.offer
order by offers.offer
{% endmacro %}


{# A row a model, best first: the mean of each figure over the coupons. #}
{% macro _model_comparison(data, models) -%}
select *
from (
  {%- for model, features, scores in models %}
  select
    {{ basket_sql._literal(model) }} as model,
    {{ basket_sql._literal(features) }} as features
    {%- for figure in ['roc_auc', 'recall', 'precision', 'accuracy', 'brier'] %},
    avg({{ basket_sql._quote(figure) }}) as {{ basket_sql._quote(figure) }}
    {%- endfor %}
  from ({{ basket_sql._coupon_metrics(data, scores) }}) as metrics
  {{ 'union all' if not loop.last }}
  {%- endfor %}
) as means
order by roc_auc desc nulls last, model, features
{% endmacro %}
