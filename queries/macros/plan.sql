{#
  An analysis is a macro that adds named SELECTs to a plan and returns a last SELECT over them.
  The plan decides what a step becomes. Here it is a link in one chain of CTEs; Python replaces
  _step, _row_count, _fetch and _release with its own, which make temporary tables.
#}

{% macro _new_plan() %}
  {% do return({'steps': []}) %}
{% endmacro %}


{# Add a step, and return the name by which later steps read it. #}
{% macro _step(plan, name, sql) %}
  {% set relation = name ~ '_' ~ (plan.steps | length + 1) %}
  {% do plan.steps.append({'name': relation, 'sql': sql}) %}
  {% do return(relation) %}
{% endmacro %}


{# The rows in a step, or none where the plan cannot look at the data. #}
{% macro _row_count(plan, relation) %}
  {% do return(none) %}
{% endmacro %}


{# The rows of a small query, or none where the plan cannot look at the data. #}
{% macro _fetch(plan, sql) %}
  {% do return(none) %}
{% endmacro %}


{# No later step reads these relations. #}
{% macro _release(plan, relations) %}
{% endmacro %}


{# Stop a job that is larger than a limit allows. In Python this raises LimitError. #}
{% macro _too_large(message) %}
  {% do exceptions.raise_compiler_error(message.split() | join(' ')) %}
{% endmacro %}


{% macro _chain(plan, select) %}
with
{% for step in plan.steps %}
{{ step.name }} as ({{ step.sql }}),
{% endfor %}
result as ({{ select }})
select * from result
{% endmacro %}
