{# Who is in each segment, and who is left out. #}

{% macro _segment_census(population) %}
-- One row per value of the segment column, null included.
select
  segment,
  {{ basket_sql._segment_label('segment', population.timezone) }} as label,
  count(*) as source_rows,
  count(case when is_counted then 1 end) as weighed_rows,
  count(case when is_faulty then 1 end) as faulty_rows,
  sum(case when is_counted then members end) as members
from ({{ basket_sql._segment_people(population) }}) as people
group by segment
{% endmacro %}


{% macro _segments_changed(census, counts) %}
-- One row if some segment has another size in the counts than in the census, and none otherwise.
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
-- One row: who and what is counted, and what is not.
with sizes as (
  select
    source_rows,
    case when label is not null then weighed_rows end as counted,
    case when label is null then source_rows end as unlabelled,
    case when label is not null then members end as size
  from {{ census }}
),

bins as (
  select distinct attribute, bin from {{ cells.sides }}
)

select
  cast(coalesce(sum(source_rows), 0) as bigint) as source_rows,
  cast(coalesce(sum(counted), 0) as bigint) as counted_rows,
  cast(coalesce(sum(unlabelled), 0) as bigint) as rows_without_segment,
  cast(coalesce(sum(source_rows - counted), 0) as bigint) as rows_without_weight,
  count(size) as segments,
  cast(sum(size) as {{ cells.members_type }}) as members,
  cast(min(size) as {{ cells.members_type }}) as smallest_segment,
  cast(max(size) as {{ cells.members_type }}) as largest_segment,
  (select count(distinct attribute) from bins) as attributes,
  (select count(*) from bins where bin = '(missing)') as attributes_with_missing,
  (select count(*) from bins where bin = '(other)') as attributes_pooled,
  nullif({{ basket_sql._literal(left_out) }}, '') as columns_left_out
from sizes
{% endmacro %}
