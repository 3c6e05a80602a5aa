{# Old names, kept only until their callers have moved. Call what they call. This file is about to go. #}

{% macro _is_blank(value) -%}
  {{ value }} is null or ({{ basket_sql._dialect('may_be_word', value) }} and {{ basket_sql._text(value) }} = '')
{%- endmacro %}
{% macro _present_values(values) %}{{ basket_sql._dialect('present_values', values | join(', ')) }}{% endmacro %}
{% macro _divide(dividend, divisor) %}{{ basket_sql._dialect('divide', dividend, divisor) }}{% endmacro %}
{% macro _wide(integer) %}cast({{ integer }} as {{ basket_sql._dialect('wide_type') }}){% endmacro %}
{% macro _each_integer(first, last) %}{{ basket_sql._dialect('each', basket_sql._dialect('integers', first, last)) }}{% endmacro %}
{% macro _has_type(value, kind) %}{{ basket_sql._dialect('has_type', value, kind) }}{% endmacro %}
{% macro _has_time_type(value, zoned_only=false) %}{{ basket_sql._dialect('has_type', value, 'instant' if zoned_only else 'timestamp') }}{% endmacro %}
{% macro _plain_timestamp(value) %}{{ basket_sql._dialect('as_timestamp', value) }}{% endmacro %}
{% macro _tuning(local, for_chain=false) %}{% do return(basket_sql._dialect('tuning', local, for_chain)) %}{% endmacro %}
{% macro _keep_row_order(plan, keep) %}{% do basket_sql._dialect('keep_row_order', plan, keep) %}{% endmacro %}
{% macro _try_double(value) %}{{ basket_sql._dialect('try_double', value) }}{% endmacro %}
{% macro _column_as_double(value) %}{{ basket_sql._dialect('column_as_double', value) }}{% endmacro %}
{% macro default__is_number(value) %}{{ basket_sql._dialect('has_type', value, 'number') }}{% endmacro %}
{% macro default__has_fraction_type(value) %}{{ basket_sql._dialect('has_type', value, 'fraction') }}{% endmacro %}
{% macro default__element_count(list) %}{{ basket_sql._dialect('list_size', list) }}{% endmacro %}
{% macro default__no_offers() %}{{ basket_sql._list([]) }}{% endmacro %}
{% macro default__offer_list(value, key, condition) %}{{ basket_sql._dialect('collect_where', value, key, condition) }}{% endmacro %}
{% macro default__collect_text(text) %}coalesce({{ basket_sql._dialect('collect_sorted', text) }}, {{ basket_sql._list([]) }}){% endmacro %}
{% macro default__each(list) %}unnest({{ list }}){% endmacro %}
{% macro spark__each(list) %}explode({{ list }}){% endmacro %}
{% macro default__each_counted(list, element, earlier) %}unnest({{ list }}) as {{ element }}, generate_subscripts({{ list }}, 1) - 1 as {{ earlier }}{% endmacro %}
{% macro spark__each_counted(list, element, earlier) %}posexplode({{ list }}) as ({{ earlier }}, {{ element }}){% endmacro %}
{% macro default__each_element(list) %}unnest(case when len({{ list }}) > 0 then {{ list }} else [null] end){% endmacro %}
{% macro postgres__each_element(list) %}unnest(case when cardinality({{ list }}) > 0 then {{ list }} else '{NULL}' end){% endmacro %}
{% macro spark__each_element(list) %}explode_outer({{ list }}){% endmacro %}
