{# `names` are the bins, or the attributes, that get a column each. #}

{% macro _segment_bin_matrix(cells, figure, names) %}
{%- set totalled = figure in ['members', 'share'] %}
{%- set value = basket_sql._segment_size('figure', cells.weighted or figure != 'members') %}
-- One row for each segment, and a column for each bin of one attribute.
with figures as (
  select
    {{ basket_sql._segment_label('segment', cells.timezone) if totalled else 'segment' }} as segment,
    segment_number,
    bin,
    {{ 'q' if figure == 'share' else figure }} as figure
  from {{ cells.relation }}
  {%- if totalled %}
  union all
  select '(all)', null, bin, {{ 'max(p)' if figure == 'share' else 'sum(members)' }}
  from {{ cells.relation }}
  group by bin
  {%- endif %}
)

select
  segment
  {{- basket_sql._segment_pivot('bin', value, names) }}
  {%- if figure != 'log_ratio' %},
  {{ basket_sql._segment_size('sum(figure)', cells.weighted or figure != 'members') }} as total
  {%- endif %}
from figures
group by segment, segment_number
order by segment_number nulls last
{% endmacro %}


{% macro _segment_attribute_matrix(figures, figure, names) %}
-- One row for each segment, and a column for each attribute.
select
  segment
  {{- basket_sql._segment_pivot('attribute', figure, names) }}
from {{ figures }}
group by segment, segment_number
order by segment_number
{% endmacro %}


{% macro _segment_pivot(column, value, names) %}
  {%- for name, heading in basket_sql._headings(names, ['segment', 'total', 'segment_number']).items() %},
  max(case when {{ column }} = {{ basket_sql._literal(name) }} then {{ value }} end)
    as {{ basket_sql._quote(heading) }}
  {%- endfor %}
{%- endmacro %}


{% macro _segment_bin_names(cells) %}
select bin from {{ cells.relation }} group by bin, bin_order order by bin_order
{% endmacro %}
