{#
  Refuse faulty input on every route. `faults` selects a `message` for each fault. A plan that can
  look at the data stops at once. The condition that is returned stops any query that holds it.
#}
{% macro _guard(plan, faults) %}
  {% set first_fault -%}
    select min({{ basket_sql._dialect('binary_order', 'message') }}) as message
    from ({{ faults }}
    ) as faults
  {%- endset %}
  {% for row in basket_sql._fetch(plan, first_fault) or [] if row[0] %}
    {% do exceptions.raise_compiler_error(row[0]) %}
  {% endfor %}
  (
    select case when message is null then true else {{ basket_sql._dialect('fail', 'message') }} end
    from ({{ first_fault }}) as first_fault
  )
{% endmacro %}
