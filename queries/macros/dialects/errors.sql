{# A condition that stops the query with a message. The message must depend on the row. #}
{% macro _fail(message) %}
  {% do return(adapter.dispatch('fail', 'basket_sql')(message)) %}
{% endmacro %}

{% macro default__fail(message) %}error({{ message }}){% endmacro %}

{% macro postgres__fail(message) %}cast({{ message }} as boolean){% endmacro %}

{% macro spark__fail(message) %}cast(raise_error({{ message }}) as boolean){% endmacro %}
