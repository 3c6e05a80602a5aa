{#
  A policy is a rule for choosing each consumer's coupon. Its value is the mean net spend that it would
  have brought in the logged decisions (see uplift.sql). The log shows only the choice that was made,
  so every choice is valued by the doubly robust estimate (Dudík, Langford and Li, 2011):

    value = estimate + (net_spend - estimate) / propensity   for the choice that was sent
    value = estimate                                         for the others

  `estimate` is a model's prediction of net spend, and `propensity` is the chance of the logged choice.
  Both come from models that never saw the consumer. The offer 0 stands for sending nothing.
#}

{# One row per decision and choice: its value. #}
{% macro _choice_values(estimates) -%}
select
  consumer, cutoff, offer, uplift,
  estimate + case when offer = sent then (net_spend - estimate) / propensity else 0 end as net_spend
from {{ estimates }} as estimates
{% endmacro %}


{#
  One row per policy and decision: the value of its choice. `offer` is set if everyone gets the same coupon.

  `valued`, if given, has the rankings of ranking.sql for each decision and coupon.
#}
{% macro _policy_values(choices, valued) -%}
with best_single as (
  select offer from {{ choices }} where offer <> 0 group by offer order by avg(net_spend) desc, offer limit 1
)

select 1 as listed_at, 'nothing' as policy, cast(null as integer) as offer, consumer, cutoff, net_spend
from {{ choices }}
where offer = 0
union all
select 2, 'random coupon', null, consumer, cutoff, avg(net_spend)
from {{ choices }}
where offer <> 0
group by consumer, cutoff
union all
select 3, 'best single coupon', offer, consumer, cutoff, net_spend
from {{ choices }}
where offer in (select offer from best_single)
{%- for ranking in ['expected_spend', 'auc_weighted'] if valued %}
union all
select {{ 3 + loop.index }}, '{{ ranking }}', null, best.consumer, best.cutoff, net_spend
from ({{ basket_sql._top_coupon('(' ~ valued ~ ')', 'consumer, cutoff', ranking) }}) as best
inner join {{ choices }} as choices
  on choices.consumer = best.consumer and choices.cutoff = best.cutoff and choices.offer = best.offer
{%- endfor %}
union all
select 6, 'uplift', null, consumer, cutoff, net_spend
from ({{ basket_sql._top_coupon(choices, 'consumer, cutoff', 'uplift') }}) as best
{% endmacro %}


{#
  One row per policy: its value, and its gains over sending nothing and over the best single coupon.
  The 95% intervals are for paired differences, and treat each consumer's decisions as one cluster.
#}
{% macro _policy_intervals(data, policy_values) -%}
with by_consumer as (
  select listed_at, policy, offer, consumer, count(*) as decisions, sum(net_spend) as net_spend
  from {{ policy_values }}
  group by listed_at, policy, offer, consumer
),

differences as (
  select
    by_consumer.*,
    net_spend - max(case when policy = 'nothing' then net_spend end) over (partition by consumer) as gain,
    net_spend - max(case when policy = 'best single coupon' then net_spend end) over (partition by consumer)
      as over_best
  from by_consumer
),

residuals as (
  select
    differences.*,
    gain - decisions * sum(gain) over everyone / sum(decisions) over everyone as gain_residual,
    over_best - decisions * sum(over_best) over everyone / sum(decisions) over everyone as over_best_residual
  from differences
  window everyone as (partition by policy)
),

means as (
  select
    listed_at,
    policy,
    offer,
    cast(sum(decisions) as bigint) as decisions,
    sum(net_spend) / sum(decisions) as net_spend,
    sum(gain) / sum(decisions) as gain,
    sum(over_best) / sum(decisions) as over_best,
    1.96 * sqrt(count(*) * var_samp(gain_residual)) / sum(decisions) as gain_margin,
    1.96 * sqrt(count(*) * var_samp(over_best_residual)) / sum(decisions) as over_best_margin
  from residuals
  group by listed_at, policy, offer
)

select
  policy,
  offers.offer_id,
  net_spend,
  gain,
  gain - gain_margin as gain_low,
  gain + gain_margin as gain_high,
  over_best as over_best_single,
  over_best - over_best_margin as over_best_single_low,
  over_best + over_best_margin as over_best_single_high,
  decisions
from means
left join {{ data.offers }} as offers on offers.offer = means.offer
order by listed_at
{% endmacro %}
