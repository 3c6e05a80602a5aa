{# In a select list: a row for each integer from first to last. #}
{% macro _each_integer(first, last) %}
  {% do return(adapter.dispatch('each_integer', 'basket_sql')(first ~ ', ' ~ last)) %}
{% endmacro %}

{% macro default__each_integer(bounds) %}unnest(generate_series({{ bounds }})){% endmacro %}

{% macro postgres__each_integer(bounds) %}generate_series({{ bounds }}){% endmacro %}

{% macro spark__each_integer(bounds) %}explode(sequence({{ bounds }})){% endmacro %}


{# An aggregate: the values of the rows that meet a condition, as a list in the order of a key. #}
{% macro _offer_list(value, key, condition) %}
  {% do return(adapter.dispatch('offer_list', 'basket_sql')(value, key, condition)) %}
{% endmacro %}

{% macro default__offer_list(value, key, condition) -%}
  array_agg({{ value }} order by {{ key }}) filter (where {{ condition }})
{%- endmacro %}

{% macro spark__offer_list(value, key, condition) -%}
  transform(
    array_sort(collect_list(case when {{ condition }} then struct({{ key }} as k, {{ value }} as v) end)),
    pair -> pair.v
  )
{%- endmacro %}


{% macro _no_offers() %}
  {% do return(adapter.dispatch('no_offers', 'basket_sql')()) %}
{% endmacro %}

{% macro default__no_offers() %}[]{% endmacro %}

{% macro postgres__no_offers() %}'{}'{% endmacro %}

{% macro spark__no_offers() %}array(){% endmacro %}


{# A struct, a map, JSON or plain text, as text that shows its keys. #}
{% macro _keyed_text(value) %}
  {% do return(adapter.dispatch('keyed_text', 'basket_sql')(value)) %}
{% endmacro %}

{% macro default__keyed_text(value) %}cast(to_json({{ value }}) as text){% endmacro %}

{% macro spark__keyed_text(value) %}to_json(named_struct('value', {{ value }})){% endmacro %}


{# A number, or null for text that is none. #}
{% macro _try_double(value) %}
  {% do return(adapter.dispatch('try_double', 'basket_sql')(value)) %}
{% endmacro %}

{% macro default__try_double(value) %}try_cast({{ value }} as double){% endmacro %}

{% macro postgres__try_double(value) -%}
  {{ basket_sql._double(basket_sql._first_group(
    basket_sql._text(value), '^ *([-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})?) *$'
  )) }}
{%- endmacro %}
