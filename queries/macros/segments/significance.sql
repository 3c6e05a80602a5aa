{% macro _segment_tests(cells) %}
-- One row for each segment and attribute: the G statistic of its counts against the other rows'.
with expectations as (
  select
    segment_number,
    attribute_number,
    own_count,
    other_count,
    (own_count + other_count) / sum(own_count + other_count) over pair as bin_share,
    sum(own_count) over pair as own_size,
    sum(other_count) over pair as other_size
  from {{ cells.relation }}
  window pair as (partition by segment_number, attribute_number)
)

select
  segment_number,
  attribute_number,
  greatest(2 * sum(
    {{ basket_sql._kl_term('own_count', '(bin_share * own_size)') }}
    + {{ basket_sql._kl_term('other_count', '(bin_share * other_size)') }}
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


{% macro _segment_test_counts(cells) %}
-- The counts behind each test, in the order of the tests.
select own_count, other_count
from {{ cells.relation }}
order by segment_number, attribute_number, bin_order
{% endmacro %}


{% macro _segment_holm(tests) %}
-- Holm's correction at 5%: from the least p-value up, tests pass until the first that fails.
select
  segment_number,
  attribute_number,
  p_value,
  max(p_value * tests_left) over (order by p_value) <= 0.05 as significant
from (
  select *, row_number() over (order by p_value desc) as tests_left from {{ tests }}
) as ranked
{% endmacro %}
