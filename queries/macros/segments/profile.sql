{# Looks at the data, from which Python chooses attributes and bins and writes its audit. #}

{% macro _segment_census(population) %}
-- One row for each value of the segment column, null included.
select
  {{ population.segment }} as segment,
  {{ basket_sql._segment_label(population.segment) }} as label,
  count(*) as source_rows,
  count(case when {{ population.weighs }} then 1 end) as weighed_rows,
  count(case when {{ population.is_faulty }} then 1 end) as faulty_rows,
  sum(case when {{ population.weighs }} then {{ population.members }} end) as members
from {{ population.rows }}
group by {{ population.segment }}
{% endmacro %}


{% macro _segment_audit(census, cells, left_out) %}
{%- set weighted = cells.weighted %}
-- One row: who and what is counted, and what is not.
with segments as (
  select *, label is not null and weighed_rows > 0 as is_counted from {{ census }}
)

select
  {%- for name, rows in [
    ('source_rows', 'source_rows'),
    ('counted_rows', 'case when is_counted then weighed_rows end'),
    ('rows_without_segment', 'case when label is null then source_rows end'),
    ('rows_without_weight', 'case when label is not null then source_rows - weighed_rows end'),
  ] %}
  cast(coalesce(sum({{ rows }}), 0) as bigint) as {{ name }},
  {%- endfor %}
  count(case when is_counted then 1 end) as segments
  {%- for name, function in [
    ('members', 'sum'), ('smallest_segment', 'min'), ('largest_segment', 'max')
  ] %},
  {{ basket_sql._segment_size(function ~ '(case when is_counted then members end)', weighted) }}
    as {{ name }}
  {%- endfor %}
  {%- for name, condition in [
    ('attributes', 'true'),
    ('attributes_with_missing', "bin = '(missing)'"),
    ('attributes_pooled', "bin = '(other)'"),
  ] %},
  (select count(distinct attribute_number) from {{ cells.relation }} where {{ condition }})
    as {{ name }}
  {%- endfor %},
  nullif({{ basket_sql._literal(left_out) }}, '') as columns_left_out
from segments
{% endmacro %}


{#
  `columns` are renamed value_0, value_1 and so on. DuckDB numbers rows on one thread, so each
  thread samples some of the columns and leaves the rest null. Sorting lets them run at once.
#}
{% macro _segment_sample(plan, population, columns, fraction) %}
  {% set parts = [basket_sql._threads(plan), columns | length] | min if fraction < 0.1 else 1 %}
  {% for part in range(parts) %}
{{ 'union all' if not loop.first }}
({{ basket_sql._segment_sample_part(population, columns, fraction, part, parts) }}{{ 'order by place' if parts > 1 }})
  {% endfor %}
{% endmacro %}


{% macro _segment_sample_part(population, columns, fraction, part, parts) %}
-- The counted rows, or a part of them that is spread evenly by the golden ratio.
select * from (
  select
    {{ basket_sql._reading_order() }} as place,
    {{ population.segment }} as segment,
    {%- for column in columns %}
    {{ 'source.' ~ basket_sql._quote(column) if loop.index0 % parts == part else 'null' }} as value_{{ loop.index0 }},
    {%- endfor %}
    {{ population.observations }} as observations,
    {{ population.members }} as members
  from {{ population.rows }} and {{ population.weighs }}
) as numbered
where case
  when (((place & 2147483647) * 1327217885) & 2147483647) < {{ (fraction * 2147483648) | int }}
    then {{ basket_sql._segment_label('segment') }} is not null
end
{% endmacro %}


{# `kinds` says what each sampled column holds. #}
{% macro _segment_profile(sample, kinds) %}
-- One row for each column: its distinct and its present values, and the span of numbers or days.
{%- for kind in kinds %}
{%- set value = 'value_' ~ loop.index0 %}
{%- set span = {
  'integer': basket_sql._double('max(' ~ value ~ ')') ~ ' - min(' ~ value ~ ')',
  'date': 'extract(year from max(' ~ value ~ ')) * 12 + extract(month from max(' ~ value ~ '))'
    ~ ' - extract(year from min(' ~ value ~ ')) * 12 - extract(month from min(' ~ value ~ '))',
}.get('date' if kind == 'timestamp' else kind, 'null') %}
{{ 'union all' if not loop.first }}
select
  {{ loop.index0 }} as column_number,
  count(distinct {{ value }}) as distinct_values,
  {{ basket_sql._double('coalesce(sum(observations), 0)') }} as present,
  {{ basket_sql._double(span) }} as span
from {{ sample }}
where {{ value }} is not null
{%- endfor %}
order by column_number
{% endmacro %}


{% macro _segment_cuts(sample, column_number, bins) %}
{%- set value = basket_sql._double('value_' ~ column_number) %}
-- One row for each edge of about equal bins: it may lie above `low`, up to `high`.
with frequencies as (
  select {{ value }} as value, {{ basket_sql._double('sum(members)') }} as members
  from {{ sample }}
  where abs({{ value }}) < {{ basket_sql._infinity() }}
  group by {{ value }}
),

-- The gaps between neighbouring values, placed on a scale on which a bin is 1 wide.
gaps as (
  select
    value as low,
    lead(value) over rising as high,
    sum(members) over rising * {{ bins }} / sum(members) over () as place,
    greatest(members, lead(members) over rising) * {{ bins }} > sum(members) over () as is_forced
  from frequencies
  window rising as (order by value)
),

misses as (
  select *, floor(place + 0.5) as target, abs(place - floor(place + 0.5)) as miss
  from gaps
  where high is not null
),

targets as (
  select
    *,
    bool_or(is_forced) over (partition by target) as is_settled,
    min(miss) over (partition by target) as least_miss
  from misses
)

-- A value that fills a bin alone is cut off on both sides.
select low, high from targets where is_forced
union all
-- Any other edge may stray by a fifth of a bin, to be round.
select min(low), max(high)
from targets
where not is_settled and target between 1 and {{ bins - 1 }} and miss <= greatest(least_miss, 0.2)
group by target
order by low
{% endmacro %}
