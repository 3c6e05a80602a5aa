{# The table that dbt models call. experiments.yml describes its arguments. #}

{% macro effects(source, treatment=none, control=none, outcome=none, by=none, id=none, where=none) %}
  {% set plan = basket_sql._new_plan() %}
  {% set design = dict(source=source, treatment=treatment, control=control, outcome=outcome, id=id, where=where) %}
  {% set by = [by] if by is string else by or [] %}
  {% if kwargs %}
    {% do basket_sql._refuse(
      'There is no argument ' ~ kwargs | join(', ') ~ '. Choose from ' ~ design | join(', ') ~ ', by.'
    ) %}
  {% endif %}
  {{ basket_sql._chain(plan, basket_sql._arm_effects(basket_sql._experiment_differences(plan, design, by), by)) }}
{% endmacro %}
