{#
  How surely does a count differ from what chance would give? The normal approximation makes p far too
  small for small counts, and the exact tail is out of SQL's reach. So p is an upper bound that holds
  for any count that is a sum of independent yes-or-no events, as the baskets that two items share are.

  Let the count be `distance` from its mean, and `spare` short of the farthest that it could go that
  way, so that reach = distance + spare. Of all such counts with this variance and reach, a shifted
  binomial has the largest moment generating function. Chernoff's bound for it is

    -ln(p) >= (m + distance) * ln(1 + distance / m) + spare * ln(spare / reach)

  where m = variance * reach / (reach - variance) is that binomial's mean. With unlimited reach this is
  Bennett's inequality (1962), and it is never weaker than that.
#}

{#
  One row per row given, with its `evidence`: -ln(p) for an excess, and ln(p) for a shortfall.

  The rows have `extra`, which is the count less its mean, a `variance` and `spare`.
#}
{% macro _with_evidence(rows) -%}
select
  *,
  case when variance > 0 then
    sign(extra) * ((m + abs(extra)) * ln(1 + abs(extra) / m) + spare * ln(greatest(spare, 1) / reach))
  else 0 end as evidence
from (
  select *, variance / greatest(1 - variance / nullif(reach, 0), 1e-9) as m
  from (select *, abs(extra) + spare as reach from {{ rows }} as given) as reaches
) as binomials
{%- endmacro %}


{# The p-value of an excess. PostgreSQL refuses to round a smaller one to 0. #}
{% macro _p_value(evidence) %}exp(-least(greatest({{ evidence }}, 0), 650)){% endmacro %}
