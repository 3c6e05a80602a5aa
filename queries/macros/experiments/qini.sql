{#
  The Qini curve (Radcliffe, 2007) shows whether a model finds the customers whom an arm moves. Contact a
  share of them, from the highest predicted uplift down. `gain` is what that adds to the mean outcome of
  all customers, and `random_gain` what contacting the same share at random would add.

  Each choice is valued as in policies.sql. Each block of customers has a model of its own, so customers
  are ranked within their block.
#}

{# One row per arm and share contacted, in steps of 5%. #}
{% macro _qini(estimates) -%}
with compared as (
  select
    *,
    robust_estimate - max(case when arm = 0 then robust_estimate end) over same_decision as added,
    noise + max(case when arm = 0 then noise end) over same_decision as added_noise
  from ({{ basket_sql._doubly_robust(estimates) }}) as estimated
  window same_decision as (partition by customer, wave)
),

ranked as (
  select
    customer, arm, added, added_noise,
    row_number() over (partition by arm, block order by uplift desc, customer, wave) as place,
    count(*) over (partition by arm, block) as places
  from compared
  where arm <> 0
),

steps as (select {{ basket_sql._dialect('integers', 0, 20) }} as numbers),

contacted as (
  select
    arm, step, customer,
    case when 20 * place <= step * places then added else 0 end as difference,
    case when 20 * place <= step * places then added_noise else 0 end as noise
  from ranked
  cross join {{ basket_sql._dialect('unnested', 'steps', 'numbers', 'step') }} as shares
)

select
  arm,
  {{ basket_sql._double('step') }} / 20 as share,
  mean as gain,
  low as gain_low,
  high as gain_high,
  max(case when step = 20 then mean end) over (partition by arm) * step / 20 as random_gain
from ({{ basket_sql._mean_intervals('contacted', 'arm, step') }}) as intervals
{%- endmacro %}
