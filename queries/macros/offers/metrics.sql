{#
  How well a model predicts each coupon's use, on receipts that it was not fitted on:

    roc_auc    the chance that a used receipt has a higher probability than an unused one; a tie counts half
    recall     predicted and used / used
    precision  predicted and used / predicted
    accuracy   right predictions / receipts
    brier      the mean of (probability - outcome)^2, where the outcome is 1 if used and otherwise 0

  ROC AUC is computed from ranks, as the Mann-Whitney statistic: with u used and n unused receipts, it is
  (the sum of the used ones' ranks - u * (u + 1) / 2) / (u * n). Tied receipts share their mean rank.

  `scores` has one row per test receipt: offer, used, probability, threshold and predicted.
#}

{# One row per coupon: its metrics. #}
{% macro _coupon_metrics(data, scores) -%}
with ranked as (
  select
    scores.*,
    rank() over (partition by offer order by probability)
      + {{ basket_sql._double('count(*) over (partition by offer, probability) - 1') }} / 2 as mean_rank
  from {{ scores }} as scores
),

counts as (
  select
    offer,
    count(*) as receipts,
    count(case when used then 1 end) as uses,
    count(case when predicted then 1 end) as predictions,
    {{ basket_sql._double('count(case when used and predicted then 1 end)') }} as hits,
    {{ basket_sql._double('count(case when used = predicted then 1 end)') }} as correct,
    sum(case when used then mean_rank end) as rank_sum,
    avg(power(probability - case when used then 1 else 0 end, 2)) as brier,
    max(threshold) as threshold
  from ranked
  group by offer
)

select
  offers.offer_id,
  (2 * rank_sum - uses * (uses + 1)) / nullif(2 * uses * (receipts - uses), 0) as roc_auc,
  hits / nullif(uses, 0) as recall,
  hits / nullif(predictions, 0) as {{ basket_sql._quote('precision') }},
  correct / receipts as accuracy,
  brier,
  threshold,
  receipts,
  uses
from counts
inner join {{ data.offers }} as offers on offers.offer = counts.offer
order by offers.offer
{% endmacro %}
