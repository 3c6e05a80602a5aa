{#
  A column of any type as a float. A word for a missing value is null, and other text that is not a
  plain number stops the query. A bare cast would not do: each engine takes other spellings, and
  Spark without ANSI mode makes null of the rest.
#}
{% macro _number(value) -%}
  {%- set text = 'trim(' ~ basket_sql._text(value) ~ ')' -%}
  {%- set plain = '^[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?$' -%}
  {%- set message -%}
    'The value "' || {{ text }} || '" is not a plain number. Correct it, or leave its row out with where=.'
  {%- endset -%}
  case
    when {{ basket_sql._dialect('has_type', value, 'number') }}
      then {{ basket_sql._dialect('column_as_double', value) }}
    when {{ value }} is null or {{ basket_sql._is_missing(text) }} then null
    when {{ basket_sql._first_match(text, plain) }} is not null then {{ basket_sql._double(text) }}
    when {{ basket_sql._dialect('fail', message) }} then null
  end
{%- endmacro %}
