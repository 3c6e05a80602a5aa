{#
  A look at the columns, from which Python chooses attributes and bins. Every counted row is read,
  so the choice depends neither on the order of the rows nor on the engine.
#}

{# The counted rows. Without `census`, every row has a segment. #}
{% macro _segment_rows(population, columns, census=none) %}
select
  {%- for column in columns %}
  source.{{ basket_sql._quote(column) }} as value_{{ loop.index0 }},
  {%- endfor %}
  {{ population.observations }} as observations,
  {{ population.members }} as members
from {{ population.rows }} and {{ population.weighs }}
  {%- if census %}
  and {{ population.segment }} in (select segment from {{ census }} where label is not null)
  {%- endif %}
{% endmacro %}


{#
  `kinds` says what the columns of `rows` hold, by their numbers. With `bits`, numbers that agree in
  so many leading bits form one range. The `low` and `high` of times count months.
#}
{% macro _segment_values(rows, kinds, bits, has_sizes, timezone) %}
{%- set observations, members = ['sum(observations)', 'sum(members)'] if has_sizes else ['count(*)'] * 2 %}
-- One row for each value or range of a column of numbers, and one for each other column.
{%- for number, kind in kinds.items() %}
{%- set value = 'value_' ~ number %}
{{ 'union all' if not loop.first }}
{%- if kind in ['integer', 'decimal', 'float'] %}
select
  {{ number }} as column_number,
  1 as distinct_values,
  {{ basket_sql._double('min(' ~ value ~ ')') }} as low,
  {{ basket_sql._double('max(' ~ value ~ ')') }} as high,
  {{ basket_sql._double(observations) }} as observations,
  {{ basket_sql._double(members) }} as members
from {{ rows }} as counted
where {{ value }} is not null
group by {{ basket_sql._leading_bits(basket_sql._double(value), bits) if bits else value }}
{%- else %}
{%- set is_time = kind in ['date', 'timestamp'] %}
{%- set key = basket_sql._local_date(value, timezone) if is_time else value %}
{%- set month = 'extract(year from value) * 12 + extract(month from value)' if is_time else 0 %}
select
  {{ number }} as column_number,
  count(*) as distinct_values,
  {{ basket_sql._double('min(' ~ month ~ ')') }} as low,
  {{ basket_sql._double('max(' ~ month ~ ')') }} as high,
  {{ basket_sql._double('sum(observations)') }} as observations,
  {{ basket_sql._double('null') }} as members
from (
  select {{ key }} as value, {{ observations }} as observations from {{ rows }} as counted group by 1
) as frequencies
where value is not null
{%- endif %}
{%- endfor %}
{% endmacro %}


{# A small share of a double, of which rounding leaves so many bits. A logarithm is far slower. #}
{% macro _leading_bits(value, bits) -%}
  {{ value }} - {{ value }} * {{ basket_sql._double("'" ~ (1 - 2 ** (bits - 53)) ~ "'") }}
{%- endmacro %}


{% macro _segment_profile(values) %}
-- One row for each column. `blur` is the share of its heaviest range of several numbers, if any.
select
  column_number,
  cast(sum(distinct_values) as bigint) as distinct_values,
  coalesce(sum(observations), 0) as present,
  coalesce(max(high) - min(low), 0) as span,
  max(case when low < high and abs(low) < {{ basket_sql._infinity() }} then members end) / sum(members)
    as blur
from {{ values }}
group by column_number
{% endmacro %}


{# `bins` says how many bins each column is to have, by its number. #}
{% macro _segment_cuts(values, bins) %}
-- One row for each edge of a column's about equal bins: it may lie above `low`, up to `high`.
with wanted as (
  select * from (values
    {%- for number, count in bins.items() %}
    ({{ number }}, {{ count }}){{ ',' if not loop.last }}
    {%- endfor %}
  ) as listed (column_number, bins)
),

ranges as (
  select *, members * bins / sum(members) over (partition by column_number) as width
  from {{ values }}
  join wanted using (column_number)
  where abs(low) < {{ basket_sql._infinity() }}
),

-- The gaps between neighbouring ranges, placed on a scale on which a bin is 1 wide. It is rounded,
-- so that the order of summing does not move an edge.
gaps as (
  select
    column_number,
    bins,
    ranges.high as low,
    lead(ranges.low) over rising as high,
    round(1e9 * sum(width) over rising) / 1e9 as place,
    round(1e9 * greatest(width, lead(width) over rising)) > 1e9 as is_forced
  from ranges
  window rising as (partition by column_number order by ranges.low)
),

misses as (
  select *, floor(place + 0.5) as target, abs(place - floor(place + 0.5)) as miss
  from gaps
  where high is not null
),

targets as (
  select *, bool_or(is_forced) over near as is_settled, min(miss) over near as least_miss
  from misses
  window near as (partition by column_number, target)
)

-- A value that fills a bin alone is cut off on both sides.
select column_number, low, high from targets where is_forced
union all
-- Any other edge may stray by a fifth of a bin, to be round.
select column_number, min(low), max(high)
from targets
where not is_settled and target between 1 and bins - 1 and miss <= greatest(least_miss, 0.2)
group by column_number, target
{% endmacro %}
