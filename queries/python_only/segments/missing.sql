{# Whether coverage differs by more than chance, and which attributes are missing together. #}

{# Takes and gives the columns of _segment_sides, so that the shares and tests of any bins apply. #}
{% macro _segment_known_or_not(sides) %}
-- Two rows per segment and attribute that is partly known: the known values, and the missing ones.
with halves as (
  select
    segment, segment_number, attribute, attribute_number, in_base, is_missing as bin,
    min(bin_order) as bin_order,
    {%- for column in [
      'observations', 'members', 'squares', 'other_observations', 'other_members', 'other_squares',
      'base_observations', 'base_members'
    ] %}
    sum({{ column }}) as {{ column }},
    {%- endfor %}
    count(*) over (partition by segment_number, attribute_number) as parts
  from (select *, bin = '(missing)' as is_missing from {{ sides }}) as flagged
  group by segment, segment_number, attribute, attribute_number, in_base, is_missing
)

select * from halves where parts = 2
{% endmacro %}


{% macro _missing_patterns(population, names, bins) %}
{%- set keys, labels = {}, [] %}
{%- for name in names %}
  {%- set key = 'key_' ~ loop.index %}
  {%- set binning = basket_sql._segment_binning(name, bins.get(name), key, population.timezone) %}
  {%- do keys.update({key: binning.key}) %}
  {%- do labels.append(binning.label) %}
{%- endfor %}
-- One row per combination of these attributes that some rows lack, and how many do.
select
  {%- for label in labels %}
  case when {{ label }} <> '(missing)' then 0 else 1 end as lacks_{{ loop.index }},
  {%- endfor %}
  {{ basket_sql._double('sum(observations)') }} as people
from ({{ basket_sql._segment_people(population, keys) }}) as counted
where is_counted and {{ basket_sql._as_text('segment') }} is not null
group by {{ range(1, names | length + 1) | join(', ') }}
{% endmacro %}


{# `groups` gives a number to each attribute, by name. Those that are missing together share one. #}
{% macro _coverage_gaps(tested, groups) %}
-- One row per segment and group of attributes that it lacks more often, or less often, than chance explains.
with gaps as (
  select
    *,
    case attribute
      {%- for name, number in groups.items() %} when {{ basket_sql._literal(name) }} then {{ number }}{% endfor %}
    end as group_number,
    coverage < population_coverage as is_lacking
  from {{ tested }} as tested
  where significant
)

select
  segment, segment_number, group_number, is_lacking,
  count(*) as attributes,
  {{ basket_sql._dialect('joined_text', basket_sql._dialect('collect_sorted', 'attribute')) }} as all_names,
  max({{ basket_sql._dialect('binary_order', 'attribute') }}) as last_name,
  min(coverage) as least_coverage,
  max(coverage) as coverage,
  min(population_coverage) as least_population_coverage,
  max(population_coverage) as population_coverage
from gaps
group by segment, segment_number, group_number, is_lacking
{% endmacro %}
