{#
  A policy is a rule for choosing each customer's arm, such as a coupon, or nothing (arm 0). Its value is
  the mean profit that it would have brought in the logged decisions. The log shows only the choice that
  was made, so every choice is valued by the doubly robust estimate (Dudík, Langford and Li, 2011):

    estimate + (outcome - estimate) / propensity   for the arm that was given
    estimate                                       for the others

  `estimates` has one row per decision (customer and wave) and arm that it could have got, so a policy
  never chooses what the log cannot show. `propensity` is the chance of that arm. `estimate` and `uplift`
  predict the outcome and what the arm adds to it, from models that never saw the customer.
  `arms` has each arm's label and cost.
#}

{# One row per row of `estimates`: the doubly robust estimate of its outcome, and that figure's `noise`. #}
{% macro _doubly_robust(estimates) -%}
select
  *,
  estimate + case when arm = given then (outcome - estimate) / propensity else 0 end as robust_estimate,
  avg(case when arm = given then power(outcome - estimate, 2) end) over () / propensity as noise
from {{ estimates }} as estimates
{%- endmacro %}


{# One row per decision and arm: its `worth`, its gain over nothing, and the gain that was predicted. #}
{% macro _choice_values(estimates, arms, margin) -%}
select *, worth - max(case when arm = 0 then worth end) over (partition by customer, wave) as gain
from (
  select
    customer, wave, arm,
    {{ margin }} * robust_estimate - coalesce(cost, 0) as worth,
    {{ margin }} * uplift - coalesce(cost, 0) as predicted,
    noise * {{ margin }} * {{ margin }} as noise
  from ({{ basket_sql._doubly_robust(estimates) }}) as estimated
  left join {{ arms }} as arms using (arm)
) as valued
{%- endmacro %}


{# One row per value of the keys: the one with the highest score. Ties go to the first arm. #}
{% macro _best_arm(rows, keys, score) -%}
select *
from (
  select candidates.*, row_number() over (partition by {{ keys }} order by {{ score }} desc, arm) as place
  from {{ rows }} as candidates
) as placed
where place = 1
{%- endmacro %}


{#
  One row per policy and decision: the arm that it chooses, and that arm's worth and gain.

  The best single arm has rows only where it was on offer. The best choice, listed at 0, is the best way to
  treat everyone alike: the arm on offer with the highest mean gain, which may be nothing.
  `rankings` are further policies, each a SELECT of customer, wave, arm and score.
#}
{% macro _policy_choices(choices, rankings, words) -%}
with means as (select arm, avg(gain) as mean_gain from {{ choices }} group by arm),

with_means as (select * from {{ choices }} as choices join means using (arm)),

best_single as (select arm from means where arm <> 0 order by mean_gain desc, arm limit 1)

select 0 as listed_at, 'best choice' as policy, customer, wave, arm, worth, gain, noise
from ({{ basket_sql._best_arm('with_means', 'customer, wave', 'mean_gain') }}) as best
union all
select 1, 'nothing', customer, wave, arm, worth, gain, noise
from {{ choices }}
where arm = 0
union all
select 2, 'random {{ words.arm }}', customer, wave, case when count(*) = 1 then min(arm) end,
  avg(worth), avg(gain), avg(noise) / count(*)
from {{ choices }}
where arm <> 0
group by customer, wave
union all
select 3, 'best single {{ words.arm }}', customer, wave, arm, worth, gain, noise
from {{ choices }}
where arm in (select arm from best_single)
{%- for name, scores in rankings.items() %}
union all
select {{ 3 + loop.index }}, '{{ name }}', customer, wave, arm, worth, gain, noise
from (
  {{ basket_sql._best_arm(
    '(select * from %s as choices join (%s) as scores using (customer, wave, arm))' % (choices, scores), 'customer, wave', 'score'
  ) }}
) as best
{%- endfor %}
union all
select 9, 'uplift', customer, wave, arm, worth, gain, noise
from ({{ basket_sql._best_arm(choices, 'customer, wave', 'predicted') }}) as best
{%- endmacro %}


{#
  One row per policy: its worth, and its lead over nothing, the best single arm and the best choice.

  The best of several arms is partly luck. The ends of the intervals that this luck would push move out
  by `hindsight` standard errors, which makes them hold for all arms at once.
#}
{% macro _policy_intervals(policy_choices, choices, arms) -%}
with leads as (
  select
    chosen.listed_at, rivals.listed_at as rival, chosen.customer,
    chosen.gain - rivals.gain as difference,
    case when chosen.arm = rivals.arm then 0 else chosen.noise + rivals.noise end as noise
  from {{ policy_choices }} as chosen
  join {{ policy_choices }} as rivals on rivals.customer = chosen.customer and rivals.wave = chosen.wave
  where chosen.listed_at > 0 and rivals.listed_at in (0, 1, 3)
),

intervals as ({{ basket_sql._mean_intervals('leads', 'listed_at, rival') }}),

totals as (
  select listed_at, policy, count(*) as decisions, avg(worth) as worth, max(case when listed_at = 3 then arm end) as arm
  from {{ policy_choices }}
  where listed_at > 0
  group by listed_at, policy
)

select
  totals.*,
  label,
  untreated.mean as gain,
  untreated.low - case when totals.listed_at = 3 then hindsight * untreated.standard_error else 0 end as gain_low,
  untreated.high as gain_high,
  single.mean as over_best_single,
  single.low as over_best_single_low,
  single.high + hindsight * single.standard_error as over_best_single_high,
  choice.mean as over_best_choice,
  choice.low as over_best_choice_low,
  choice.high + hindsight * choice.standard_error as over_best_choice_high
from totals
join intervals as untreated on untreated.listed_at = totals.listed_at and untreated.rival = 1
join intervals as single on single.listed_at = totals.listed_at and single.rival = 3
join intervals as choice on choice.listed_at = totals.listed_at and choice.rival = 0
left join {{ arms }} as arms on arms.arm = totals.arm
cross join (
  select sqrt(1.96 * 1.96 + 2 * ln({{ basket_sql._double('count(distinct arm)') }})) - 1.96 as hindsight
  from {{ choices }}
  where arm <> 0
) as luck
{%- endmacro %}


{# One row per policy, as users see it. #}
{% macro _shown_policies(policies, words) -%}
select
  policy, label as {{ words.column }}, worth as {{ words.value }}, gain, gain_low, gain_high,
  over_best_single, over_best_single_low, over_best_single_high, decisions,
  over_best_choice, over_best_choice_low, over_best_choice_high
from {{ policies }}
order by listed_at
{%- endmacro %}
