{#
  A mean with its 95% interval. One customer's decisions are not independent, so each customer's sum
  counts as one observation:

    standard_error = sqrt(sum of (a customer's sum - their decisions * mean)^2) / all decisions

  A small arm in which a rare outcome never happened would seem to have no variance at all. So the sum of
  squares is at least the sum of `noise`: each difference's variance if all arms varied alike.

  A few large spenders make a mean lopsided, and the plain interval of 1.96 standard errors then misses
  too often on one side. That side is widened by the Cornish-Fisher term (2 * 1.96^2 + 1) / 6 * skew.
#}

{# One row per value of the keys. `rows` have the keys, a customer, a `difference` and its `noise`. #}
{% macro _mean_intervals(rows, keys) -%}
with by_customer as (
  select {{ keys }}, customer, count(*) as decisions, sum(difference) as summed, sum(noise) as summed_noise
  from {{ rows }} as given
  group by {{ keys }}, customer
),

residuals as (
  select *, summed - decisions * sum(summed) over everyone / sum(decisions) over everyone as residual
  from by_customer
  window everyone as (partition by {{ keys }})
),

moments as (
  select
    {{ keys }},
    sum(summed) / sum(decisions) as mean,
    sqrt(greatest(sum(residual * residual), sum(summed_noise))) / sum(decisions) as standard_error,
    coalesce(sum(residual * residual * residual) / nullif(power(sum(residual * residual), 1.5), 0), 0) as skew
  from residuals
  group by {{ keys }}
)

select
  *,
  mean - standard_error * (1.96 + 1.45 * greatest(-skew, 0)) as low,
  mean + standard_error * (1.96 + 1.45 * greatest(skew, 0)) as high
from moments
{%- endmacro %}
