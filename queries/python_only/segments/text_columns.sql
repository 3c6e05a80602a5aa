{# How much of a column of text is numbers or dates. `shapes` gives each shape's regular expression. #}
{% macro _text_shapes(rows, columns, shapes) %}
-- One row per column and shape of text: how many values and cells have it, and an example.
with cells as (
  {%- for column in columns %}
  select
    {{ column }} as column_number,
    trim({{ basket_sql._text('value_' ~ column) }}) as cell,
    count(*) as copies
  from {{ rows }} as counted
  group by 2
  {{ 'union all' if not loop.last }}
  {%- endfor %}
),

shaped as (
  select
    *,
    case
      when {{ basket_sql._first_match('cell', '[0-9]') }} is null then 'word'
      {%- for shape, pattern in shapes.items() %}
      when {{ basket_sql._first_match('lower(cell)', pattern) }} is not null then '{{ shape }}'
      {%- endfor %}
    end as shape
  from cells
  where cell <> ''
)

select
  column_number, shape, count(*), cast(sum(copies) as bigint), max(copies),
  min({{ basket_sql._dialect('binary_order', 'cell') }})
from shaped
group by column_number, shape
{% endmacro %}
