{#
  Refuse faulty input on every route. `faults` selects a `message` for each fault. A plan that can
  look at the data stops at once. The condition that is returned stops any query that holds it.
#}
{% macro _guard(plan, faults) %}
  {% set first = 'select min(' ~ basket_sql._dialect('binary_order', 'message') ~ ') as message from (' ~ faults ~ '\n) as faults' %}
  {% for (message,) in basket_sql._fetch(plan, first) or [] if message %}
    {% do exceptions.raise_compiler_error(message) %}
  {% endfor %}
  (select case when message is null then true else {{ basket_sql._dialect('fail', 'message') }} end from ({{ first }}) as first_fault)
{% endmacro %}
