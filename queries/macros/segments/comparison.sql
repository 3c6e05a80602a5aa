{#
  The comparison group: whom a segment is measured against. Its columns begin with `base_`.

    against='population'   everyone, the segment included
    against='rest'         everyone else
    against=[segments]     those segments together, which then get no rows of their own

  Tests need two groups that do not overlap, so the `other_` columns hold the comparison group
  without the segment's own members. The query pairs every segment with every bin, so that a bin in
  which a segment has nobody gets a row of zeros.
#}
{% macro _segment_sides(counts, is_described, is_reference, in_base) %}
-- One row per segment, attribute and bin: the counts of the segment and of its comparison group.
with flagged as (
  select *, {{ is_described }} as is_described, {{ is_reference }} as is_reference
  from {{ counts }}
),

segments as (
  select
    segment,
    row_number() over (order by {{ basket_sql._dialect('any_type_order', 'segment') }}) as segment_number
  from flagged
  where is_described
  group by segment
),

reference as (
  select
    attribute_number,
    attribute,
    bin,
    row_number() over (
      partition by attribute_number
      order by
        bin = '(missing)', bin = '(other)', min(edges_passed),
        -- Labels such as (5, 30] and $50-99 go in the order of their first numbers.
        {{ basket_sql._double(
          basket_sql._first_group('bin', '^[(\\[$€£]?(-?[0-9]{1,30}(?:[.][0-9]{1,30})?)')
        ) }} nulls last,
        {{ basket_sql._dialect('binary_order', 'bin') }}
    ) as bin_order,
    sum(case when is_reference then observations else 0 end) as observations,
    sum(case when is_reference then members else 0 end) as members,
    sum(case when is_reference then squares else 0 end) as squares
  from flagged
  group by attribute_number, attribute, bin
),

paired as (
  select
    segments.segment, segment_number, reference.attribute_number, reference.attribute, reference.bin, bin_order,
    coalesce(own.observations, 0) as observations,
    coalesce(own.members, 0) as members,
    coalesce(own.squares, 0) as squares,
    reference.observations - case when is_reference then own.observations else 0 end as other_observations,
    reference.members - case when is_reference then own.members else 0 end as other_members,
    reference.squares - case when is_reference then own.squares else 0 end as other_squares,
    {{ in_base | lower }} as in_base
  from segments
  cross join reference
  left join flagged as own
    on own.segment = segments.segment
    and own.attribute_number = reference.attribute_number
    and own.bin = reference.bin
  where own.observations > 0 or reference.observations > 0
)

select
  *,
  other_observations + case when in_base then observations else 0 end as base_observations,
  other_members + case when in_base then members else 0 end as base_members
from paired
{% endmacro %}
