{#
  An analysis is a macro that adds named SELECTs to a plan and returns a last SELECT over them.
  The plan's route decides what a step becomes:

    chain      a link in one chain of CTEs. The data cannot be looked at.
    staged     a temporary table, made at once. See staged.sql.
    rehearsal  nothing, and the data looks empty. This checks the arguments and runs no query.

  Python replaces _step, _row_count, _fetch and _release with its own.
#}

{% macro _new_plan() %}
  {% do return({'steps': [], 'route': basket_sql._route() if execute is defined else 'chain'}) %}
{% endmacro %}


{# Add a step, and return the name by which later steps read it. #}
{% macro _step(plan, name, sql) %}
  {% set sql = basket_sql._with_one_alias(sql) %}
  {% if plan.route == 'staged' %}
    {% do return(basket_sql._stage_step(name, sql)) %}
  {% endif %}
  {% set relation = 'step_%d_%s' % (plan.steps | length + 1, name) %}
  {% do plan.steps.append({'name': relation, 'sql': sql}) %}
  {% do return(relation) %}
{% endmacro %}


{# The rows in a step, or none where the plan cannot look at the data. #}
{% macro _row_count(plan, relation) %}
  {% if plan.route == 'staged' %}
    {% do return(basket_sql_stage.rows[relation]) %}
  {% endif %}
  {% do return(0 if plan.route == 'rehearsal' else none) %}
{% endmacro %}


{# The rows of a small query, or none where the plan cannot look at the data. #}
{% macro _fetch(plan, sql) %}
  {% if plan.route == 'staged' %}
    {% do return(basket_sql._stage_fetch(basket_sql._with_one_alias(sql))) %}
  {% endif %}
  {% do return([] if plan.route == 'rehearsal' else none) %}
{% endmacro %}


{# No later step reads these relations. #}
{% macro _release(plan, relations) %}
  {% if plan.route == 'staged' %}
    {% do basket_sql._stage_drop(relations) %}
  {% endif %}
{% endmacro %}


{# Stop a job that is larger than a limit allows. In Python this raises LimitError. #}
{% macro _too_large(message) %}
  {% do exceptions.raise_compiler_error(message.split() | join(' ')) %}
{% endmacro %}


{# The one SELECT that a public macro returns. #}
{% macro _chain(plan, select) %}
{% set select = basket_sql._with_one_alias(select) %}
{% if plan.route == 'staged' %}
{{ select }}
{% elif plan.route == 'rehearsal' %}
-- A staged model has no single query: its steps depend on the data. logs/dbt.log lists them.
select * from basket_sql_stages_this_model_in_dbt_run
{% else %}
with
{% for step in plan.steps %}
{{ step.name }} as ({{ step.sql | trim }}
),
{% endfor %}
result as ({{ select | trim }}
)
select * from result
{% endif %}
{% endmacro %}


{# Under --empty or --sample, dbt-postgres gives a ref() an alias, which would stand before ours. #}
{% macro _with_one_alias(sql) %}
  {% do return(modules.re.sub(' _dbt_[a-z_]+_subq_[^ ()]+ as ', ' as ', sql) if '_subq_' in sql else sql) %}
{% endmacro %}
