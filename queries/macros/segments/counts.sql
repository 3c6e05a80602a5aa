{#
  Counts: how many of each segment's members are in each bin of each attribute. Every figure is
  computed from this small table.

  Grouping sets count all attributes in one scan of the source. An attribute's `key` says which bin
  a row is in: see run/segments/bins.sql. In a row of the result, the other attributes' keys are null.
#}
{% macro _segment_scan(people, population, attributes) %}
{#- count(*) is much quicker than a sum of ones. #}
{%- set observations = 'sum(observations)' if population.count else 'count(*)' %}
{%- set fault = "'A weight is finite and not negative, and a count is whole too. "
  ~ "Correct or filter out the row that weighs ' || coalesce(" ~ basket_sql._text('members') ~ ", 'null')" %}
-- One row per segment, attribute and value or range of values.
select
  segment,
  {{ basket_sql._as_text('segment') }} as label,
  {%- for column in ['attribute_number', 'attribute', 'is_category'] %}
  case
    {%- for each in attributes %}
    when grouping({{ each.key }}) = 0 then {{ basket_sql._literal(each[column]) }}
    {%- endfor %}
  end as {{ column }},
  {%- endfor %}
  coalesce({{ attributes | map(attribute='label') | join(', ') }}, '(missing)') as bin,
  coalesce(
    {% for each in attributes if each.has_edges %}{{ each.key }}, {% endfor %}cast(null as integer), null
  ) as edges_passed,
  count(*) as weighed_rows,
  {{ observations }} as observations,
  {{ 'sum(members)' if population.weight else observations }} as members,
  {{ 'sum(squares)' if population.weight else observations }} as squares
from {{ people }} as people
where case when is_faulty then {{ basket_sql._dialect('fail', fault) }} else is_counted end
group by grouping sets (
  {%- for each in attributes %}
  (segment, {{ each.key }}){{ ',' if not loop.last }}
  {%- endfor %}
)
{% endmacro %}


{#
  Rare categories are pooled as '(other)': those past the `max_categories` commonest, and those with
  under 30 people and under 1% of those with a value.
#}
{% macro _segment_pooling(counts, max_categories) %}
-- One row per segment, attribute and bin that has members, with rare categories pooled.
with counted as (
  select * from {{ counts }} as counts
),

sizes as (
  select
    attribute_number,
    bin,
    sum(observations) as people,
    sum(sum(observations)) over (partition by attribute_number) as everyone,
    row_number() over (
      partition by attribute_number
      order by sum(observations) desc, {{ basket_sql._dialect('binary_order', 'bin') }}
    ) as size_rank
  from counted
  where is_category and bin <> '(missing)'
  group by attribute_number, bin
),

rare as (
  select attribute_number, bin, count(*) over (partition by attribute_number) as rare_bins
  from sizes
  where size_rank > {{ max_categories }} or (people < 30 and people * 100 < everyone)
),

pooled as (
  select
    segment, counted.attribute_number, attribute, edges_passed, observations, members, squares,
    -- A pool of one category would only hide its name.
    case when rare_bins > 1 then '(other)' else counted.bin end as bin
  from counted
  left join rare on rare.attribute_number = counted.attribute_number and rare.bin = counted.bin
)

select
  segment, attribute_number, attribute, bin,
  min(edges_passed) as edges_passed,
  {{ basket_sql._double('sum(observations)') }} as observations,
  {{ basket_sql._double('sum(members)') }} as members,
  {{ basket_sql._double('sum(squares)') }} as squares
from pooled
group by segment, attribute_number, attribute, bin
{% endmacro %}
