{#
  Each consumer is recommended the coupon with the highest score, by one of three rankings:

    expected_spend  the probability of use * the difficulty (the spend that the coupon requires)
    auc_weighted    expected_spend * the model's ROC AUC for that coupon
    uplift          the net spend that the coupon adds (see uplift.sql); nothing is sent unless it is above 0

  `scores` has one row per consumer and coupon, with the probability of use.
#}

{# One row per row of `scores`, with its rankings. A coupon that was not tested gets the mean ROC AUC. #}
{% macro _valued_coupons(data, scores, metrics) -%}
with terms as (
  select
    coupons.offer, coupons.offer_id, difficulty, reward,
    coalesce(roc_auc, avg(roc_auc) over (), 1) as roc_auc
  from {{ data.coupons }} as coupons
  left join {{ metrics }} as metrics on {{ basket_sql._id_text('metrics.offer_id') }} = coupons.id_text
)

select
  scores.*, offer_id, difficulty, reward, roc_auc,
  probability * difficulty as expected_spend,
  probability * difficulty * roc_auc as auc_weighted
from {{ scores }} as scores
inner join terms on terms.offer = scores.offer
{% endmacro %}


{# One row per value of the keys: the one with the highest score. Ties go to the first coupon. #}
{% macro _top_coupon(rows, keys, score) -%}
select *
from (
  select candidates.*, row_number() over (partition by {{ keys }} order by {{ score }} desc, offer) as place
  from {{ rows }} as candidates
) as placed
where place = 1
{% endmacro %}


{#
  One row per consumer and coupon that a budget for rewards pays for.

  This is the greedy solution of the multiple-choice knapsack problem. A consumer's coupons form steps
  from nothing to ever dearer and better ones. A step's return is its added uplift / its added cost, and
  the budget buys the steps with the highest return first.
#}
{% macro _affordable(rows, budget) -%}
with priced as (
  select consumer, offer, uplift, {{ basket_sql._cents('reward') }} as cost
  from ({{ basket_sql._top_coupon(rows, 'consumer, reward', 'uplift') }}) as candidates
),

compared as (
  select
    this.*,
    other.cost as other_cost,
    (this.uplift - other.uplift) / nullif(this.cost - other.cost, 0) as slope
  from priced as this
  inner join priced as other on other.consumer = this.consumer
),

-- A coupon is the best buy while a cent of budget is worth between these two returns.
bounded as (
  select
    consumer,
    offer,
    cost,
    least(
      coalesce(uplift / nullif(cost, 0), {{ basket_sql._infinity() }}),
      coalesce(min(case when other_cost < cost then slope end), {{ basket_sql._infinity() }})
    ) as return_of_step,
    max(case when other_cost > cost and slope > 0 then slope else 0 end) as return_of_next
  from compared
  group by consumer, offer, cost, uplift
),

steps as (
  select bounded.*, cost - coalesce(lag(cost) over (partition by consumer order by cost), 0) as added_cost
  from bounded
  where return_of_step > return_of_next
),

bought as (
  select consumer, offer, sum(added_cost) over (order by return_of_step desc, consumer, cost) as spent
  from steps
)

select candidates.*
from {{ rows }} as candidates
inner join bought on bought.consumer = candidates.consumer and bought.offer = candidates.offer
where spent <= {{ (budget * 100 + 0.000001) | int }}
{% endmacro %}
