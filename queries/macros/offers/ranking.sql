{# `scores` has a row a consumer and coupon: consumer, offer, probability and predicted. #}

{% macro _coupon_predictions(data, scores) %}
select consumers.consumer_id, coupons.offer_id, probability, predicted
from {{ scores }} as scores
inner join {{ data.consumers }} as consumers on consumers.consumer = scores.consumer
inner join {{ data.coupons }} as coupons on coupons.offer = scores.offer
order by scores.consumer, scores.offer
{% endmacro %}


{# The same rows, with what they can be ranked by. A coupon that was not tested has the mean AUC. #}
{% macro _valued_coupons(data, scores, metrics) %}
with weights as (
  select
    coupons.offer,
    coupons.offer_id,
    difficulty,
    reward,
    coalesce(roc_auc, avg(roc_auc) over (), 1) as roc_auc
  from {{ data.coupons }} as coupons
  left join {{ metrics }} as metrics
    on {{ basket_sql._id_text('metrics.offer_id') }} = coupons.id_text
)

select
  scores.*,
  offer_id,
  difficulty,
  reward,
  roc_auc,
  probability * difficulty as expected_spend,
  probability * difficulty * roc_auc as auc_weighted
from {{ scores }} as scores
inner join weights on weights.offer = scores.offer
{% endmacro %}


{# For each value of the keys, the row with the highest score. Ties go to the first coupon. #}
{% macro _top_coupon(rows, keys, score) %}
select *
from (
  select candidates.*, row_number() over (partition by {{ keys }} order by {{ score }} desc, offer) as place
  from {{ rows }} as candidates
) as placed
where place = 1
{% endmacro %}


{# A row a consumer. With uplift, offer_id is null for those who are best sent nothing. #}
{% macro _best_coupons(data, scores, metrics, rank_by, uplifts=none, budget=none) -%}
with valued as (
  select valued.*{{ ', uplift' if uplifts }}
  from ({{ basket_sql._valued_coupons(data, scores, metrics) }}) as valued
  inner join {{ data.consumers }} as consumers on consumers.consumer = valued.consumer
  {%- if uplifts %}
  inner join {{ uplifts }} as uplifts on uplifts.consumer = valued.consumer and uplifts.offer = valued.offer
  where uplift > 0
  {%- endif %}
),

chosen as (
  {%- if budget is none %}
  {{ basket_sql._top_coupon('valued', 'consumer', rank_by) }}
  {%- else %}
  {{ basket_sql._top_coupon('(' ~ basket_sql._affordable('valued', budget) ~ ')', 'consumer', rank_by) }}
  {%- endif %}
)

select
  consumers.consumer_id,
  offer_id,
  probability,
  difficulty,
  expected_spend
  {%- if rank_by == 'auc_weighted' %},
  roc_auc,
  auc_weighted
  {%- elif rank_by == 'uplift' %},
  coalesce(reward, 0) as reward,
  coalesce(uplift, 0) as uplift
  {%- endif %}
from {{ data.consumers }} as consumers
left join chosen on chosen.consumer = consumers.consumer
order by consumers.consumer
{% endmacro %}


{#
  The rows that a budget for rewards pays for. A consumer's coupons form steps from nothing to ever
  dearer and better ones; the budget buys the steps that add most uplift for their added reward.
  This is the greedy solution of the multiple-choice knapsack problem.
#}
{% macro _affordable(rows, budget) %}
with priced as (
  select candidates.*, {{ basket_sql._cents('reward') }} as cost
  from ({{ basket_sql._top_coupon(rows, 'consumer, reward', 'uplift') }}) as candidates
),

{# A coupon is the best buy while a cent of budget is worth between these two returns. #}
slopes as (
  select
    this.consumer,
    this.offer,
    this.cost,
    coalesce(least(
      this.uplift / nullif(this.cost, 0),
      min((this.uplift - other.uplift) / nullif(this.cost - other.cost, 0))
        filter (where other.cost < this.cost)
    ), {{ basket_sql._infinity() }}) as return_of_step,
    greatest(
      0,
      max((this.uplift - other.uplift) / nullif(this.cost - other.cost, 0))
        filter (where other.cost > this.cost)
    ) as return_of_next
  from priced as this
  inner join priced as other on other.consumer = this.consumer
  group by this.consumer, this.offer, this.cost, this.uplift
),

steps as (
  select slopes.*, cost - coalesce(lag(cost) over (partition by consumer order by cost), 0) as added_cost
  from slopes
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
