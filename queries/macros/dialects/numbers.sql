{% macro _double(expression) %}
  {% do return('cast(' ~ expression ~ ' as ' ~ adapter.dispatch('double_type', 'basket_sql')() ~ ')') %}
{% endmacro %}

{% macro default__double_type() %}double{% endmacro %}

{% macro postgres__double_type() %}double precision{% endmacro %}


{# As `_double`, for a user's column, which may be of any type that holds numbers. #}
{% macro _column_as_double(column) %}
  {% do return(adapter.dispatch('column_as_double', 'basket_sql')(column)) %}
{% endmacro %}

{% macro default__column_as_double(column) %}
  {% do return(basket_sql._double(column)) %}
{% endmacro %}

{# Money casts only to numeric, which would round a float. Each branch must compile for any type. #}
{% macro postgres__column_as_double(column) -%}
  case pg_typeof({{ column }})
    when 'double precision'::regtype then {{ column }}::text::double precision
    when 'real'::regtype then {{ column }}::text::real::double precision
    else {{ column }}::numeric::double precision
  end
{%- endmacro %}


{% macro _infinity() %}
  {% do return(basket_sql._double("'Infinity'")) %}
{% endmacro %}


{# The whole part of a quotient of integers that are not negative. #}
{% macro _divide(dividend, divisor) %}
  {% set operator = adapter.dispatch('integer_division', 'basket_sql')() %}
  {% do return('((' ~ dividend ~ ') ' ~ operator ~ ' (' ~ divisor ~ '))') %}
{% endmacro %}

{% macro default__integer_division() %}//{% endmacro %}

{% macro postgres__integer_division() %}/{% endmacro %}

{% macro spark__integer_division() %}div{% endmacro %}


{# An integer wide enough for a product of counts. #}
{% macro _wide(integer) %}
  {% do return('cast(' ~ integer ~ ' as ' ~ adapter.dispatch('wide_type', 'basket_sql')() ~ ')') %}
{% endmacro %}

{% macro default__wide_type() %}decimal(38, 0){% endmacro %}

{% macro duckdb__wide_type() %}hugeint{% endmacro %}
