{# Tables in which a row is a whole basket. #}

{# One row per basket, numbered, with the columns in `kept` and the items of `onehot`, {column: item}. #}
{% macro _basket_rows(source, kept, onehot) %}
{%- set cells -%}
  {% for column, item in onehot.items() -%}
    case when {{ basket_sql._quote(column) }} then {{ basket_sql._literal(item) }} end{{ ', ' if not loop.last }}
  {%- endfor %}
{%- endset %}
select
  {%- for column in kept %}
  {{ basket_sql._quote(column) }},
  {%- endfor %}
  {%- if onehot %}
  {{ basket_sql._dialect('present_values', cells) }} as basket_items,
  {%- endif %}
  {{ basket_sql._dialect('row_id') }} as basket_row
from {{ source }} as source
{% endmacro %}


{# One row: how many rows there are, and how many values of a key. #}
{% macro _rows_and_values(source, key) %}
select count(*), count(distinct {{ basket_sql._basket_key(key) }}) from {{ source }} as source
{% endmacro %}


{# One row: how many rows have a label, how many of those have no digit, and two such labels. #}
{% macro _labels_without_digits(source, label) %}
  {% set text = basket_sql._text(basket_sql._quote(label)) %}
select count(*), count(word), min(word), max(word)
from (
  select case when {{ basket_sql._first_match(text, '[0-9]') }} is null then {{ text }} end as word
  from {{ source }} as source
  where {{ text }} is not null
) as labels
{% endmacro %}


{# One row: whether a one-hot column is named as a total, and is true just where one of `items` is. #}
{% macro _is_total_column(source, items, total) %}
{%- set name = basket_sql._literal(total) %}
select case when {{ name }} = 'All' or {{ basket_sql._is_total(name) }} then not exists (
  select 1 from {{ source }} as source
  where coalesce({{ basket_sql._quote(total) }}, false) <> coalesce(
    {%- for item in items %}{{ basket_sql._quote(item) }} or {% endfor %}false, false)
) end
{% endmacro %}
