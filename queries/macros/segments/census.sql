{# Who is in each segment, and who is left out. #}

{% macro _segment_census(population) %}
-- One row for each value of the segment column, null included.
select
  {{ population.segment }} as segment,
  {{ basket_sql._segment_label(population.segment, population.timezone) }} as label,
  count(*) as source_rows,
  count(case when {{ population.weighs }} then 1 end) as weighed_rows,
  count(case when {{ population.is_faulty }} then 1 end) as faulty_rows,
  sum(case when {{ population.weighs }} then {{ population.members }} end) as members
from {{ population.rows }}
group by {{ population.segment }}
{% endmacro %}


{% macro _segment_bin_spellings(counts) %}
-- One row for each attribute and bin.
select distinct attribute, bin from {{ counts }}
{% endmacro %}


{# A row, if some segment has another size in the counts than in the census. #}
{% macro _segments_changed(census, counts) %}
select 1
from (
  select segment, {{ basket_sql._double('members') }} as members from {{ census }} where label is not null
  union all
  select segment, -members from {{ counts }} where attribute_number = 1
) as sizes
group by segment
having abs(sum(members)) > 1e-9 * max(abs(members))
limit 1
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
