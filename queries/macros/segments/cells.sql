{# Set each segment's bins beside those of its comparison group. #}
{% macro _segment_cells(plan, population, counts, against='population', smoothing=0.5) %}
  {% if smoothing is not number or not 0 <= smoothing < 1e9 %}
    {% do exceptions.raise_compiler_error(
      'smoothing must be a number of 0 or more, such as 0.5, not ' ~ smoothing ~ '.'
    ) %}
  {% elif against is none or against is mapping or against == [] %}
    {% do exceptions.raise_compiler_error(
      "against must be 'population', 'rest', a segment or a list of segments."
    ) %}
  {% endif %}
  {% set named = [] if against in ['population', 'rest']
    else against if against is sequence and against is not string
    else [against] %}
  {% set sides = basket_sql._step(plan, 'segment_sides', basket_sql._segment_sides(counts, named, population.timezone)) %}
  {% set terms = basket_sql._segment_terms(sides, against == 'population', smoothing) %}
  {% do return({
    'relation': basket_sql._step(plan, 'segment_cells', terms),
    'weighted': population.weighted,
    'timezone': population.timezone,
    'overlap': against == 'population',
  }) %}
{% endmacro %}


{# A time is matched by its label, since an engine would read it in the zone of the session. #}
{% macro _is_segment(name, timezone) -%}
  {%- set text = name | string -%}
  {%- if basket_sql._is_iso_date(text[:10]) -%}
  {{ basket_sql._segment_label('segment', timezone) }} in ({{ basket_sql._literal(text) }}, {{ basket_sql._literal(text ~ ' 00:00:00') }})
  {%- else -%}
  segment = {{ basket_sql._literal(name) }}
  {%- endif -%}
{%- endmacro %}


{% macro _segment_sides(counts, named, timezone) %}
{%- set measures = ['observations', 'members', 'squares'] %}
{%- set is_named %}
  {%- for name in named %}{{ basket_sql._is_segment(name, timezone) }} or {% endfor %}false
{%- endset %}
{%- set number = '-?[0-9]{1,30}(?:[.][0-9]{1,30})?' %}
{#- Labels such as (5, 30] and $50-99 are in the order of their numbers too. #}
{%- set leading_number = basket_sql._first_match(basket_sql._first_match('bin', '^[(\\[$€£]?' ~ number), number) %}
-- One row for each segment, attribute and bin: the segment's counts, and those of the other rows.
with segments as (
  select
    segment,
    row_number() over (order by {{ basket_sql._dialect('any_type_order', 'segment') }}) as segment_number
  from {{ counts }}
  where not ({{ is_named }})
  group by segment
),

bins as (
  select
    attribute_number,
    attribute,
    bin,
    row_number() over (
      partition by attribute_number
      order by
        bin = '(missing)', bin = '(other)', min(edges_passed),
        {{ basket_sql._double(leading_number) }} nulls last, {{ basket_sql._dialect('binary_order', 'bin') }}
    ) as bin_order
    {%- for measure in measures %},
    sum({{ 'case when ' ~ is_named ~ ' then ' ~ measure ~ ' else 0 end' if named else measure }})
      as {{ measure }}
    {%- endfor %}
  from {{ counts }}
  group by attribute_number, attribute, bin
)

select
  segments.segment,
  segment_number,
  bins.attribute_number,
  bins.attribute,
  bins.bin,
  bin_order
  {%- for measure in measures %},
  coalesce(own.{{ measure }}, 0) as {{ measure }},
  bins.{{ measure }}{% if not named %} - coalesce(own.{{ measure }}, 0){% endif %}
    as other_{{ measure }}
  {%- endfor %}
from segments
cross join bins
left join {{ counts }} as own
  on own.segment = segments.segment
  and own.attribute_number = bins.attribute_number
  and own.bin = bins.bin
where own.observations > 0 or bins.observations > 0
{% endmacro %}


{% macro _segment_terms(sides, overlap, smoothing) %}
-- One row for each segment, attribute and bin: q is the segment's share, and p the comparison's.
with compared as (
  select
    *,
    other_members{{ ' + members' if overlap }} as base_members,
    other_observations{{ ' + observations' if overlap }} as base_observations
  from {{ sides }}
),

totals as (
  select
    *,
    {%- for side in ['', 'other_', 'base_'] %}
    sum({{ side }}members) over pair as {{ side }}total,
    sum({{ side }}observations) over pair as {{ side }}size,
    {%- endfor %}
    count(*) over pair as bins,
    min(members) over pair = 0 as has_gap,
    min(base_members) over pair = 0 as base_has_gap
  from compared
  window pair as (partition by segment_number, attribute_number)
),

shares as (
  select
    *,
    members / total as q,
    base_members / base_total as p,
    {{ basket_sql._smoothed_share('', smoothing) }} as smooth_q,
    {{ basket_sql._smoothed_share('base_', smoothing) }} as smooth_p,
    {{ basket_sql._smoothed_share('', 0.5) }} as steady_q,
    -- How many times unequal weights multiply the variance of this bin's count: 1 without them.
    greatest(
      squares / nullif(members, 0) * (size / total),
      other_squares / nullif(other_members, 0) * (other_size / nullif(other_total, 0))
    ) as design_effect
  from totals
  where base_size > 0
)

select
  segment, segment_number, attribute, attribute_number, bin, bin_order,
  members, size, other_size, design_effect, p, q,
  members * (size / total) / design_effect as own_count,
  coalesce(other_members * (other_size / nullif(other_total, 0)), 0) / design_effect as other_count,
  (has_gap or base_has_gap) and {{ smoothing }} > 0 as smoothed,
  {{ basket_sql._log_ratio('coalesce(nullif(p, 0), smooth_p)', 'smooth_q') }} as log_ratio,
  {{ basket_sql._kl_term('p', 'smooth_q') }} as contribution,
  {{ basket_sql._kl_term('p', 'steady_q') }} as steady_term,
  {{ basket_sql._kl_term('q', 'smooth_p') }} as reverse_term,
  ({{ basket_sql._kl_term('p', '((p + q) / 2)') }} + {{ basket_sql._kl_term('q', '((p + q) / 2)') }})
    / 2 as js_term
from shares
{% endmacro %}


{# A side with an empty bin gets `smoothing` more members, of its mean weight, in every bin. #}
{% macro _smoothed_share(side, smoothing) %}
  {%- set added = '(' ~ smoothing ~ ' * ' ~ side ~ 'total / ' ~ side ~ 'size)' -%}
  case
      when {{ side }}has_gap
        then ({{ side }}members + {{ added }}) / ({{ side }}total + {{ added }} * bins)
      else {{ side }}members / {{ side }}total
    end
{%- endmacro %}


{% macro _log_ratio(a, b) -%}
  case
    when {{ a }} = 0 then -{{ basket_sql._infinity() }}
    when {{ b }} = 0 then {{ basket_sql._infinity() }}
    else ln({{ a }} / {{ b }})
  end
{%- endmacro %}


{% macro _kl_term(a, b) -%}
  case when {{ a }} > 0 then {{ a }} * {{ basket_sql._log_ratio(a, b) }} else 0 end
{%- endmacro %}


{% macro _segment_distribution(cells) %}
-- One row for each segment, attribute and bin.
select
  segment,
  attribute,
  bin,
  {{ basket_sql._segment_size('members', cells.weighted) }} as members,
  q as share,
  p as population_share,
  log_ratio,
  contribution,
  bin_order
from {{ cells.relation }}
order by segment_number, attribute_number, bin_order
{% endmacro %}
