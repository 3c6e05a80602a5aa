{# Count every attribute's bins by segment. All else is computed from this small table. #}
{% macro _segment_counts(plan, population, attributes, bins=none, max_categories=50) %}
  {% set attributes = [attributes] if attributes is string else attributes %}
  {% set bins = bins or {} %}
  {% do basket_sql._check_segment_attributes(attributes, bins, max_categories) %}
  {% set binnings = [] %}
  {% for name in attributes | unique(case_sensitive=true) %}
    {% set binning = basket_sql._segment_binning(name, bins.get(name), 'key_' ~ loop.index, population.timezone) %}
    {% do binning.update({'number': loop.index, 'name': name, 'pools': bins.get(name) is none}) %}
    {% do binnings.append(binning) %}
  {% endfor %}
  {% set scans %}
    {# Spark groups by at most 64 columns at once. #}
    {% for batch in binnings | batch(60) %}
      {{ 'union all' if not loop.first }}
      {{ basket_sql._segment_scan(population, batch) }}
    {% endfor %}
  {% endset %}
  {% set scanned = basket_sql._step(plan, 'segment_scan', scans) %}
  {% set sizes %}(
    select {{ basket_sql._as_text('segment') }} as label, sum(weighed_rows) as weighed_rows, sum(members) as members
    from {{ scanned }}
    where attribute_number = 1
    group by segment
  ){% endset %}
  {% set has_no_totals = basket_sql._guard_against_totals(plan, population, sizes) %}
  {% set pooled = basket_sql._segment_pooling(scanned, binnings, max_categories, population.fold_case, has_no_totals) %}
  {% set counts = basket_sql._step(plan, 'segment_counts', pooled) %}
  {% do basket_sql._release(plan, [scanned]) %}
  {% do return(counts) %}
{% endmacro %}


{% macro _check_segment_attributes(attributes, bins, max_categories) %}
  {% if not attributes or attributes is not sequence %}
    {% do exceptions.raise_compiler_error(
      "List the columns to compare, as in attributes=['age', 'region']."
    ) %}
  {% elif bins is not mapping %}
    {% do exceptions.raise_compiler_error("Give bins by column, as in bins={'age': [20, 30]}.") %}
  {% elif max_categories is not integer or max_categories < 1 %}
    {% do exceptions.raise_compiler_error(
      'max_categories must be a whole number of 1 or more, not ' ~ max_categories ~ '.'
    ) %}
  {% endif %}
  {% for name in bins if name not in attributes %}
    {% do exceptions.raise_compiler_error(
      "There are bins for '" ~ name ~ "', which is not among the attributes. Add it to them."
    ) %}
  {% endfor %}
{% endmacro %}


{% macro _segment_scan(population, binnings) %}
-- One row for each segment, attribute and value or range of values, from one scan of the source.
select
  segment,
  case
    {%- for binning in binnings %}
    when grouping(key_{{ binning.number }}) = 0 then {{ binning.number }}
    {%- endfor %}
  end as attribute_number,
  coalesce({{ binnings | map(attribute='label') | join(', ') }}, null) as bin,
  coalesce(
    {%- for binning in binnings if 'position' in binning %}{{ binning.position }}, {% endfor -%}
    cast(null as integer), null
  ) as edges_passed,
  count(*) as weighed_rows,
  {%- if population.weighted %}
  sum(observations) as observations,
  sum(members) as members,
  sum(squares) as squares
  {%- else %}
  {%- for measure in ['observations', 'members', 'squares'] %}
  {{ 'count(*)' if population.members == '1' else 'sum(members)' }} as {{ measure }}
  {{- ',' if not loop.last }}
  {%- endfor %}
  {%- endif %}
from (
  select
    {{ population.segment }} as segment,
    {%- for binning in binnings %}
    {{ binning.key }} as key_{{ binning.number }},
    {%- endfor %}
    {%- if population.weighted %}
    {{ population.observations }} as observations,
    {{ population.squares }} as squares,
    {%- endif %}
    {{ population.members }} as members
  from {{ population.rows }} and {{ population.weighs }}
) as keyed
group by grouping sets (
  {%- for binning in binnings %}
  (segment, key_{{ binning.number }}){{ ',' if not loop.last }}
  {%- endfor %}
)
{% endmacro %}


{% macro _segment_pooling(scanned, binnings, max_categories, fold_case, is_sound) %}
-- One row for each segment, attribute and bin that has members, with rare categories pooled.
with attributes as (
  select * from (values
    {%- for binning in binnings %}
    ({{ binning.number }}, {{ basket_sql._literal(binning.name) }}, {{ binning.pools | lower }})
    {{- ',' if not loop.last }}
    {%- endfor %}
  ) as listed (attribute_number, attribute, pools)
),

{{ 'spelled' if fold_case else 'labelled' }} as (
  select segment, attribute_number, coalesce(bin, '(missing)') as bin, edges_passed,
    observations, members, squares
  from {{ scanned }}
  where {{ basket_sql._as_text('segment') }} is not null and {{ is_sound }}
),
{%- if fold_case %}

labelled as (
  select
    segment,
    attribute_number,
    first_value(bin) over (
      partition by attribute_number, lower(bin) order by uses desc, {{ basket_sql._dialect('binary_order', 'bin') }}
    ) as bin,
    edges_passed, observations, members, squares
  from (select *, sum(observations) over (partition by attribute_number, bin) as uses from spelled) as used
),
{%- endif %}

sizes as (
  select
    attribute_number,
    bin,
    sum(observations) as observations,
    sum(sum(observations)) over (partition by attribute_number) as everyone,
    row_number() over (
      partition by attribute_number
      order by bin = '(missing)', sum(observations) desc, {{ basket_sql._dialect('binary_order', 'bin') }}
    ) as size_rank
  from labelled
  group by attribute_number, bin
),

rarity as (
  select
    sizes.attribute_number,
    attribute,
    bin,
    pools and bin <> '(missing)' and (
      size_rank > {{ max_categories }} or (observations < 30 and observations * 100 < everyone)
    ) as is_rare
  from sizes
  join attributes on attributes.attribute_number = sizes.attribute_number
),

-- A pool of one category would only hide its name.
pools as (
  select
    attribute_number,
    attribute,
    bin,
    case
      when is_rare and count(case when is_rare then 1 end) over (partition by attribute_number) > 1
        then '(other)'
      else bin
    end as pool
  from rarity
)

select
  segment,
  pools.attribute_number,
  attribute,
  pool as bin,
  min(edges_passed) as edges_passed,
  {{ basket_sql._double('sum(observations)') }} as observations,
  {{ basket_sql._double('sum(members)') }} as members,
  {{ basket_sql._double('sum(squares)') }} as squares
from labelled
join pools on pools.attribute_number = labelled.attribute_number and pools.bin = labelled.bin
group by segment, pools.attribute_number, attribute, pool
{% endmacro %}
