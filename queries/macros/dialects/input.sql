{# Several columns as one value that can be compared, grouped and stored. #}
{% macro _composite_key(columns) %}
  {% do return(adapter.dispatch('composite_key', 'basket_sql')(columns)) %}
{% endmacro %}

{% macro default__composite_key(columns) -%}
  struct_pack({% for column in columns %}part_{{ loop.index }} := {{ column }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro postgres__composite_key(columns) -%}
  cast(row({{ columns | join(', ') }}) as text)
{%- endmacro %}

{% macro spark__composite_key(columns) -%}
  struct({{ columns | join(', ') }})
{%- endmacro %}


{# Whether a value of any type is null or empty text. #}
{% macro _is_blank(value) -%}
  {{ value }} is null or ({{ basket_sql._may_be_word(value) }} and {{ basket_sql._text(value) }} = '')
{%- endmacro %}


{# False for a type that never reads as a word, which spares its values a cast to text. #}
{% macro _may_be_word(value) %}
  {% do return(adapter.dispatch('may_be_word', 'basket_sql')(value)) %}
{% endmacro %}

{% macro default__may_be_word(value) %}typeof({{ value }}) not like '%int'{% endmacro %}

{% macro duckdb__may_be_word(value) %}typeof({{ value }}) similar to 'VARCHAR|ENUM.*|DOUBLE|FLOAT'{% endmacro %}

{% macro postgres__may_be_word(value) %}pg_typeof({{ value }}) not in ('integer', 'bigint'){% endmacro %}


{# In a select list: a row for each element of a list, and one null for an empty list. #}
{% macro _each_element(list) %}
  {% do return(adapter.dispatch('each_element', 'basket_sql')(list)) %}
{% endmacro %}

{% macro default__each_element(list) -%}
  unnest(case when len({{ list }}) > 0 then {{ list }} else [null] end)
{%- endmacro %}

{% macro postgres__each_element(list) -%}
  unnest(case when cardinality({{ list }}) > 0 then {{ list }} else '{NULL}' end)
{%- endmacro %}

{% macro spark__each_element(list) -%}
  explode_outer({{ list }})
{%- endmacro %}


{# Text cut into a list at each separator, which is taken literally. #}
{% macro _split_text(text, separator) %}
  {% do return(adapter.dispatch('split_text', 'basket_sql')(text, separator)) %}
{% endmacro %}

{% macro default__split_text(text, separator) -%}
  string_to_array({{ text }}, {{ basket_sql._literal(separator) }})
{%- endmacro %}

{% macro spark__split_text(text, separator) -%}
  split({{ text }}, {{ basket_sql._literal('\\Q' ~ separator ~ '\\E') }})
{%- endmacro %}


{# A list of those values that are not null. #}
{% macro _present_values(values) %}
  {% do return(adapter.dispatch('present_values', 'basket_sql')(values | join(', '))) %}
{% endmacro %}

{% macro default__present_values(values) -%}
  list_filter([{{ values }}], lambda value: value is not null)
{%- endmacro %}

{% macro postgres__present_values(values) -%}
  array_remove(array[{{ values }}], null)
{%- endmacro %}

{% macro spark__present_values(values) -%}
  array_compact(array({{ values }}))
{%- endmacro %}


{# An aggregate: a column of text as a sorted list, which is empty if there are no rows. #}
{% macro _collect_text(text) %}
  {% do return(adapter.dispatch('collect_text', 'basket_sql')(text)) %}
{% endmacro %}

{% macro default__collect_text(text) -%}
  coalesce(list_sort(list({{ text }})), [])
{%- endmacro %}

{% macro postgres__collect_text(text) -%}
  coalesce(array_agg({{ text }} order by {{ basket_sql._binary_order(text) }}), '{}')
{%- endmacro %}

{% macro spark__collect_text(text) -%}
  sort_array(collect_list({{ text }}))
{%- endmacro %}


{# A number that no other row has. #}
{% macro _row_id() %}
  {% do return(adapter.dispatch('row_id', 'basket_sql')()) %}
{% endmacro %}

{% macro default__row_id() %}row_number() over (){% endmacro %}

{% macro spark__row_id() %}monotonically_increasing_id(){% endmacro %}
