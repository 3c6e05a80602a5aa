{#
  Strength: whether a divergence is large, and larger than chance would make it.

  A segment drawn at random has a kld above 0 too, the more so the smaller it is. For such a
  segment, 2 * kld / variance is about chi-squared with (bins - 1) degrees of freedom, where
  shares.sql gives the variance. The query takes the 99th percentile of that distribution, by the
  approximation of Wilson and Hilferty, and calls a kld below it inconclusive.

  P-values need Python. Their queries are in python_only/segments/g_test.sql.
#}
{% macro _segment_strength(divergences) %}
-- One row per segment and attribute: its divergences, their strength, and the attribute's rank.
with freedoms as (
  select *, {{ basket_sql._double('greatest(bins - 1, 1)') }} as freedom
  from {{ divergences }} as divergences
),

bounds as (
  select
    *,
    variance / 2 * freedom * power(1 - 2 / (9 * freedom) + 2.326 * sqrt(2 / (9 * freedom)), 3) as chance_kld
  from freedoms
)

select
  *,
  case
    when kld is null then 'inconclusive'
    when kld <= 0.1 then 'weak'
    -- Without smoothing, any empty bin gives an infinite kld. steady_kld stays finite.
    when least(kld, steady_kld) <= chance_kld then 'inconclusive'
    when kld <= 0.3 then 'good'
    else 'strong'
  end as strength,
  -- Rounded, so that the order of summing does not break a tie.
  row_number() over (
    partition by segment_number order by round(kld * 1e12) desc nulls last, attribute_number
  ) as rank
from bounds
{% endmacro %}
