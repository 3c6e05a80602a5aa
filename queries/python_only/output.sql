{# A result's columns as each file format needs them, in DuckDB. `columns` is {name: kind}. #}

{# Lists are JSON arrays. Text that fits the pattern `formula`, but not `harmless`, gets an apostrophe. #}
{% macro _csv_rows(select, columns, headers, formula, harmless) %}
select
  {%- for name, kind in columns.items() %}
  {%- set cell = basket_sql._quote(name) %}
  {% if kind in ('list', 'struct') -%}
    to_json({{ cell }})
  {%- elif kind == 'text' -%}
    case
      when regexp_matches({{ cell }}, {{ basket_sql._literal(formula) }})
        and not regexp_full_match({{ cell }}, {{ basket_sql._literal(harmless) }})
      then '''' || {{ cell }}
      else {{ cell }}
    end
  {%- else -%}
    {{ cell }}
  {%- endif %} as {{ basket_sql._quote(headers[name]) }}{{ ',' if not loop.last }}
  {%- endfor %}
from ({{ select }}) as result
{% endmacro %}


{# JSON has no infinity, so it is the string "Infinity". #}
{% macro _json_output_rows(select, columns) %}
select
  {%- for name, kind in columns.items() %}
  {%- set cell = basket_sql._quote(name) %}
  {% if kind == 'float' -%}
    case
      when isinf({{ cell }}) then to_json(if({{ cell }} > 0, 'Infinity', '-Infinity'))
      when not isnan({{ cell }}) then to_json({{ cell }})
    end
  {%- else -%}
    {{ cell }}
  {%- endif %} as {{ cell }}{{ ',' if not loop.last }}
  {%- endfor %}
from ({{ select }}) as result
{% endmacro %}
