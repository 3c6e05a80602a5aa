{#
  Each consumer is recommended the coupon with the highest score, by one of these rankings:

    expected_spend  the probability of use * the difficulty (the spend that the coupon requires);
                    for a coupon without one, * the log's average purchase
    auc_weighted    expected_spend * the model's ROC AUC for that coupon
    uplift          the net spend that the coupon adds (see uplift.sql); nothing is sent unless it is above 0
    evidence        uplift, the best single coupon or nothing, whichever the log shows to pay

  `scores` has one row per consumer and coupon, with the probability of use.
#}

{# One row per row of `scores`, with its rankings. A coupon that was not tested gets the mean ROC AUC. #}
{% macro _valued_coupons(data, scores, metrics) -%}
with terms as (
  select
    coupons.offer, coupons.offer_id, offer_name, difficulty, reward,
    coalesce(
      difficulty,
      (select {{ basket_sql._double('sum(cents)') }} / (100 * count(*))
        from {{ data.purchases }} as purchases where cents > 0),
      1
    ) as spend_of_use,
    coalesce(roc_auc, avg(roc_auc) over (), 1) as roc_auc
  from {{ data.coupons }} as coupons
  left join {{ metrics }} as metrics on {{ basket_sql._id_text('metrics.offer_id') }} = coupons.id_text
)

select
  scores.*, offer_id, offer_name, difficulty, reward, roc_auc,
  probability * spend_of_use as expected_spend,
  probability * spend_of_use * roc_auc as auc_weighted
from {{ scores }} as scores
inner join terms on terms.offer = scores.offer
{% endmacro %}
