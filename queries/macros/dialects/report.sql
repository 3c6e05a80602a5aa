{% macro _element_count(list) %}
  {% do return(adapter.dispatch('element_count', 'basket_sql')(list)) %}
{% endmacro %}

{% macro default__element_count(list) %}array_length({{ list }}, 1){% endmacro %}

{% macro spark__element_count(list) %}size({{ list }}){% endmacro %}
