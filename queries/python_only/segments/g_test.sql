{#
  The G-test: whether a segment's counts differ from the other rows' by more than chance.

    expected = the bin's share of both groups together * the size of one group
    G        = 2 * the sum, over both groups and all bins, of count * ln(count / expected)

  By chance alone, G is about chi-squared with (bins - 1) degrees of freedom. p_values.py turns it
  into a p-value, or uses Fisher's test where an expected count is small.
#}
{% macro _segment_g_test(cells) %}
-- One row per segment and attribute: the G statistic of its counts against the other rows'.
with expectations as (
  select
    segment_number, attribute_number, own_count, other_count,
    (own_count + other_count) / sum(own_count + other_count) over pair as bin_share,
    sum(own_count) over pair as own_size,
    sum(other_count) over pair as other_size
  from {{ cells }}
  where is_comparable
  window pair as (partition by segment_number, attribute_number)
)

select
  segment_number,
  attribute_number,
  greatest(2 * sum(
    case when own_count > 0 then own_count * ln(own_count / (bin_share * own_size)) else 0 end
    + case when other_count > 0 then other_count * ln(other_count / (bin_share * other_size)) else 0 end
  ), 0)
  -- Williams's correction, without which G runs a little above chi-squared.
  / (1 + coalesce(
    (sum(1 / bin_share) - 1) / (6 * nullif(count(*) - 1, 0))
    * max(1 / own_size + 1 / nullif(other_size, 0) - 1 / (own_size + other_size)),
    0
  )) as g,
  count(*) as bins,
  min(bin_share * least(own_size, other_size)) as least_expected
from expectations
group by segment_number, attribute_number
order by segment_number, attribute_number
{% endmacro %}


{# Holm's correction at 5%: from the least p-value up, tests pass until the first that fails. #}
{% macro _segment_holm(figures, p_values) %}
-- One row per segment and attribute: its figures, its p-value and whether that is significant.
with judged as (
  select *, max(p_value * tests_left) over (order by p_value) <= 0.05 as passes
  from (select *, row_number() over (order by p_value desc) as tests_left from {{ p_values }}) as ranked
)

select figures.*, p_value, coalesce(passes, false) as significant
from {{ figures }} as figures
left join judged
  on figures.segment_number = judged.segment_number and figures.attribute_number = judged.attribute_number
{% endmacro %}
