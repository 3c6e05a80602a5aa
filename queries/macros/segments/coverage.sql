{#
  Coverage: for how much of a group an attribute is known.

    coverage            = the segment's members with a value / all its members
    population_coverage = the same, in the comparison group

  If missing values were a bin, a segment about which little is known would differ on every attribute.
  So by default shares are taken among the known values, and coverage is reported apart.
#}
{% macro _segment_coverage(sides) %}
-- One row per segment and attribute: the segment's size, and the shares that are known.
with sums as (
  select
    segment, segment_number, attribute, attribute_number,
    sum(case when bin <> '(missing)' then members else 0 end) as present,
    sum(case when bin = '(missing)' then members else 0 end) as absent,
    sum(case when bin <> '(missing)' then base_members else 0 end) as base_present,
    sum(case when bin = '(missing)' then base_members else 0 end) as base_absent
  from {{ sides }}
  group by segment, segment_number, attribute, attribute_number
)

select
  segment, segment_number, attribute, attribute_number,
  present + absent as members,
  present / (present + absent) as coverage,
  base_present / nullif(base_present + base_absent, 0) as population_coverage
from sums
{% endmacro %}


{% macro _segment_known(sides) %}
-- One row per segment, attribute and bin of known values.
select * from {{ sides }} where bin <> '(missing)'
{% endmacro %}


{% macro _divergences_with_coverage(divergences, coverage) %}
-- One row per segment and attribute. Its divergences are null if either side has no known value.
select
  covered.*,
  kld, kld_reverse, psi, js, coalesce(smoothed, false) as smoothed, steady_kld, bins, variance
from {{ coverage }} as covered
left join {{ divergences }} as divergences
  on divergences.segment_number = covered.segment_number
  and divergences.attribute_number = covered.attribute_number
{% endmacro %}
