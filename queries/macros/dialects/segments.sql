{# Whether an expression's type is one of those that a regular expression names. #}
{% macro _has_type(expression, pattern) %}
  {% set type = adapter.dispatch('type_function', 'basket_sql')() ~ '(' ~ expression ~ ')' %}
  {% set name = 'lower(' ~ basket_sql._text(type) ~ ')' %}
  {% do return(basket_sql._first_match(name, '^(?:' ~ pattern ~ ')') ~ ' is not null') %}
{% endmacro %}

{% macro default__type_function() %}typeof{% endmacro %}

{% macro postgres__type_function() %}pg_typeof{% endmacro %}


{# Sort keys for a column of any type, which put text in code point order. #}
{% macro _any_type_order(column) %}
  {% do return(adapter.dispatch('any_type_order', 'basket_sql')(column)) %}
{% endmacro %}

{% macro default__any_type_order(column) %}
  {% do return(column) %}
{% endmacro %}

{% macro postgres__any_type_order(column) %}
  case when pg_typeof({{ column }}) in (pg_typeof(text ''), pg_typeof(varchar ''), pg_typeof(char ''))
    then {{ basket_sql._text(column) }} end collate "C", {{ column }}
{% endmacro %}
