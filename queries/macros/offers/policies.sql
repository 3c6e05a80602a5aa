{#
  A row a policy: the net spend a consumer that it would have brought, estimated from the log.

  `estimates` has a row a decision and choice (offer 0 is nothing): what was `sent`, the `net_spend`
  that followed, that choice's `propensity`, and this choice's `estimate` and `uplift`, from models
  that never saw the consumer. `scores`, if given, has each coupon's `probability` likewise.
#}
{% macro _policies(plan, data, estimates, scores=none, metrics=none) %}
  {% set values = basket_sql._step(plan, 'choice_values', basket_sql._choice_values(estimates)) %}
  {% set choices = basket_sql._step(
    plan, 'policy_values', basket_sql._policy_values(data, values, scores, metrics)
  ) %}
  {% do return(basket_sql._policy_intervals(data, choices)) %}
{% endmacro %}


{# The doubly robust estimate (Dudík, Langford and Li, 2011) of each choice's net spend. #}
{% macro _choice_values(estimates) %}
select
  consumer,
  cutoff,
  offer,
  uplift,
  estimate + case when offer = sent then (net_spend - estimate) / propensity else 0 end as net_spend
from {{ estimates }} as estimates
{% endmacro %}


{# A row a policy and decision. `offer` is set where the policy sends everyone the same coupon. #}
{% macro _policy_values(data, values, scores, metrics) -%}
with best_single as (
  select offer from {{ values }} where offer <> 0 group by offer order by avg(net_spend) desc, offer limit 1
)

select 1 as listed_at, 'nothing' as policy, cast(null as integer) as offer, consumer, cutoff, net_spend
from {{ values }}
where offer = 0
union all
select 2, 'random coupon', null, consumer, cutoff, avg(net_spend)
from {{ values }}
where offer <> 0
group by consumer, cutoff
union all
select 3, 'best single coupon', offer, consumer, cutoff, net_spend
from {{ values }}
where offer in (select offer from best_single)
{%- for ranking in (['expected_spend', 'auc_weighted'] if scores else []) %}
union all
select {{ 3 + loop.index }}, '{{ ranking }}', null, top.consumer, top.cutoff, net_spend
from (
  {{ basket_sql._top_coupon('(' ~ basket_sql._valued_coupons(data, scores, metrics) ~ ')', 'consumer, cutoff', ranking) }}
) as top
inner join {{ values }} as choices
  on choices.consumer = top.consumer and choices.cutoff = top.cutoff and choices.offer = top.offer
{%- endfor %}
union all
select 6, 'uplift', null, consumer, cutoff, net_spend
from ({{ basket_sql._top_coupon(values, 'consumer, cutoff', 'uplift') }}) as top
{% endmacro %}


{# 95% intervals for paired differences, in which a consumer's decisions count as one cluster. #}
{% macro _policy_intervals(data, choices) %}
{% set baselines = {'gain': 'nothing', 'over_best_single': 'best single coupon'} %}
with by_consumer as (
  select listed_at, policy, offer, consumer, count(*) as decisions, sum(net_spend) as net_spend
  from {{ choices }} as choices
  group by listed_at, policy, offer, consumer
),

differences as (
  select
    by_consumer.*
    {%- for name, policy in baselines.items() %},
    net_spend - max(case when policy = '{{ policy }}' then net_spend end) over (partition by consumer) as {{ name }}
    {%- endfor %}
  from by_consumer
),

centred as (
  select
    differences.*
    {%- for name in baselines %},
    {{ name }} - decisions * sum({{ name }}) over (partition by policy)
      / {{ basket_sql._double('sum(decisions) over (partition by policy)') }} as {{ name }}_residual
    {%- endfor %}
  from differences
),

means as (
  select
    listed_at,
    policy,
    offer,
    cast(sum(decisions) as bigint) as decisions,
    {{ basket_sql._offer_ratio('sum(net_spend)', 'sum(decisions)') }} as net_spend
    {%- for name in baselines %},
    {{ basket_sql._offer_ratio('sum(' ~ name ~ ')', 'sum(decisions)') }} as {{ name }},
    1.96 * sqrt(count(*) * var_samp({{ name }}_residual)) / sum(decisions) as {{ name }}_margin
    {%- endfor %}
  from centred
  group by listed_at, policy, offer
)

select
  policy,
  offers.offer_id,
  net_spend
  {%- for name in baselines %},
  {{ name }},
  {{ name }} - {{ name }}_margin as {{ name }}_low,
  {{ name }} + {{ name }}_margin as {{ name }}_high
  {%- endfor %},
  decisions
from means
left join {{ data.offers }} as offers on offers.offer = means.offer
order by listed_at
{% endmacro %}
