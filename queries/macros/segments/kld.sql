{# `tests` is a relation of p-values, which only Python can supply. #}
{% macro _segment_divergence(plan, cells, tests=none) %}
{%- set figures = basket_sql._segment_figures(plan, cells, tests) %}
-- One row for each segment and attribute, the most telling attribute first.
select
  segment,
  attribute,
  members,
  kld,
  strength,
  kld_reverse,
  psi,
  js,
  smoothed,
  {%- if tests %}
  p_value,
  significant,
  {%- endif %}
  rank
from {{ figures }}
order by segment_number, rank
{% endmacro %}


{% macro _segment_figures(plan, cells, tests=none) %}
{% set figures %}
-- One row for each segment and attribute.
with sums as (
  select
    segment,
    segment_number,
    attribute,
    attribute_number,
    sum(members) as members,
    -- Rounding can leave a sum a hair below 0.
    greatest(sum(contribution), 0) as kld,
    greatest(sum(reverse_term), 0) as kld_reverse,
    greatest(sum(js_term), 0) as js,
    bool_or(smoothed) as smoothed,
    -- Chance is judged at the usual smoothing, since with none any empty bin gives infinity.
    sum(steady_term) as steady_kld,
    {{ basket_sql._double('greatest(count(*) - 1, 1)') }} as freedom,
    max(design_effect) * max(
      1 / size {{ '- 1 / (size + other_size)' if cells.overlap else '+ 1 / other_size' }}
    ) as variance
  from {{ cells.relation }}
  group by segment, segment_number, attribute, attribute_number
),

-- In a random segment, 2 * kld / variance is about chi-squared. This is its 99th percentile, by
-- the approximation of Wilson and Hilferty.
bounded as (
  select
    *,
    variance / 2 * freedom
      * power(1 - 2 / (9 * freedom) + 2.326 * sqrt(2 / (9 * freedom)), 3) as chance_kld
  from sums
)

select
  segment,
  bounded.segment_number,
  attribute,
  bounded.attribute_number,
  {{ basket_sql._segment_size('members', cells.weighted) }} as members,
  kld,
  case
    when kld <= 0.1 then 'weak'
    when least(kld, steady_kld) <= chance_kld then 'inconclusive'
    when kld <= 0.3 then 'good'
    else 'strong'
  end as strength,
  kld_reverse,
  kld + kld_reverse as psi,
  js,
  smoothed,
  {%- if tests %}
  p_value,
  significant,
  {%- endif %}
  -- Rounded, so that the order of summing does not break a tie.
  row_number() over (
    partition by bounded.segment_number order by round(kld * 1e12) desc, bounded.attribute_number
  ) as rank
from bounded
{%- if tests %}
join ({{ basket_sql._segment_holm(tests) }}) as tested
  on tested.segment_number = bounded.segment_number
  and tested.attribute_number = bounded.attribute_number
{%- endif %}
{% endset %}
{% do return(basket_sql._step(plan, 'segment_figures', figures)) %}
{% endmacro %}
