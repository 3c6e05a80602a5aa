{#
  A column of any type as a double. A word for a missing value is null, and other text that is no
  plain number stops the query. A bare cast would not do: each engine takes other spellings, and
  Spark without ANSI mode makes null of the rest.
#}
{% macro _number(value) -%}
  {%- set text = 'trim(' ~ basket_sql._text(value) ~ ')' -%}
  {%- set plain = '^[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?$' -%}
  case
    when {{ adapter.dispatch('is_number', 'basket_sql')(value) }}
      then {{ basket_sql._column_as_double(value) }}
    when {{ value }} is null or {{ basket_sql._is_missing(text) }} then null
    when {{ basket_sql._first_match(text, plain) }} is not null
      then {{ basket_sql._double(text) }}
    when {{ basket_sql._fail("'The value \"' || " ~ text ~ " || '\" is not a plain number. Correct it, or leave its row out with where=.'") }}
      then null
  end
{%- endmacro %}

{% macro default__is_number(value) -%}
  {{ basket_sql._has_type(value, '[a-z]*int(?:eger)?$|float|double|decimal') }}
{%- endmacro %}

{# PostgreSQL would match a pattern anew for each row. #}
{% macro postgres__is_number(value) -%}
  pg_typeof({{ value }}) in ('smallint', 'integer', 'bigint', 'real', 'double precision', 'numeric', 'money')
{%- endmacro %}
