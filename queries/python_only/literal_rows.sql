{# Numbers that were computed in Python, spelled out for a script. #}
{% macro _values(columns, rows) -%}
select * from (values
  {%- for row in rows or [[0] * columns | length] %}
  ({% for value in row -%}
    {{ basket_sql._double("'%r'" % value) if value is float else basket_sql._literal(value) }}
    {{- ', ' if not loop.last }}
  {%- endfor %}){{ ',' if not loop.last }}
  {%- endfor %}
) as given ({{ columns | join(', ') }}){{ ' where false' if not rows }}
{%- endmacro %}
