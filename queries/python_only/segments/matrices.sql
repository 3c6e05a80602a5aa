{# Figures with a column per bin or attribute. `names` lists those columns. #}

{# Counts and shares get a last row for all segments. Log ratios have no total. #}
{% macro _segment_bin_matrix(cells, figure, names) %}
{%- set has_last_row = figure in ['members', 'share'] %}
{%- set type = cells.members_type if figure == 'members' else basket_sql._dialect('double_type') %}
-- One row per segment, and one column per bin of an attribute.
with figures as (
  select
    {{ basket_sql._segment_label('segment', cells.timezone) if has_last_row else 'segment' }} as segment,
    segment_number,
    bin,
    {{ 'q' if figure == 'share' else figure }} as figure
  from {{ cells.relation }}
  {%- if has_last_row %}
  union all
  select '(all)', null, bin, {{ 'max(p)' if figure == 'share' else 'sum(members)' }}
  from {{ cells.relation }}
  group by bin
  {%- endif %}
)

select
  segment
  {%- for name, heading in basket_sql._headings(names, ['segment', 'total', 'segment_number']).items() %},
  cast(max(case when bin = {{ basket_sql._literal(name) }} then figure end) as {{ type }})
    as {{ basket_sql._quote(heading) }}
  {%- endfor %}
  {%- if figure != 'log_ratio' %},
  cast(sum(figure) as {{ type }}) as total
  {%- endif %}
from figures
group by segment, segment_number
order by segment_number nulls last
{% endmacro %}


{% macro _segment_attribute_matrix(figures, figure, names) %}
-- One row per segment, and one column per attribute.
select
  segment
  {%- for name, heading in basket_sql._headings(names, ['segment', 'total', 'segment_number']).items() %},
  max(case when attribute = {{ basket_sql._literal(name) }} then {{ figure }} end)
    as {{ basket_sql._quote(heading) }}
  {%- endfor %}
from {{ figures }} as figures
group by segment, segment_number
order by segment_number
{% endmacro %}
