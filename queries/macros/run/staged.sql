{#
  A table whose steps are temporary tables, so that a search stops at its first empty level.

  The model's code is rendered once more, as the last pre-hook. This time its steps run, and what
  is left of it becomes a view. The adapter's own table materialization stores that view, with its
  atomic swap, hooks, grants, indexes and contract.
#}
{% materialization staged, default %}
  {% set select = 'select * from basket_sql_result' %}
  {% do context.update({
    'basket_sql_stage': {'steps': [], 'rows': {}}, 'sql': select, 'compiled_code': select,
  }) %}
  {% do pre_hooks.append({'sql': '{{ basket_sql._stage_model() }}', 'transaction': true}) %}
  {% do post_hooks.insert(0, {'sql': '{{ basket_sql._strike_stage() }}', 'transaction': true}) %}
  {% do return(context.get('materialization_table_' ~ adapter.type(), materialization_table_default)()) %}
{% endmaterialization %}


{# While dbt parses a project, it does not yet know how a model is materialized. #}
{% macro _route() %}
  {% if basket_sql_stage is defined %}
    {% do return('staged') %}
  {% endif %}
  {% if execute and not basket_sql._dialect('is_supported') %}
    {% do basket_sql._refuse(
      'basket_sql does not support the ' ~ adapter.type() ~ ' adapter. Use dbt-duckdb or dbt-postgres,
      or pass the rows to the Python package, which also runs on Spark.'
    ) %}
  {% endif %}
  {% set is_model = model.get('resource_type') == 'model' %}
  {% if is_model and not execute and basket_sql._dialect('tuning', true, true) %}
    {% do config(pre_hook='{{ basket_sql._tune_model() }}') %}
  {% endif %}
  {% set is_staged = is_model and config.get('materialized') == 'staged' %}
  {% do return('rehearsal' if is_staged or not execute else 'chain') %}
{% endmacro %}


{# The pre-hook of a model that calls a macro: settings for a chain, for the model's transaction. #}
{% macro _tune_model() %}
  {{ basket_sql._dialect('tuning', true, true) | join if config.get('materialized') != 'staged' }}
{% endmacro %}


{% macro _stage_model() %}
  {% for statement in basket_sql._dialect('tuning', true, false) %}
    {% do adapter.execute(statement) %}
  {% endfor %}
  create temporary view basket_sql_result as {{ basket_sql._with_ephemerals(render(model.raw_code)) }}
{% endmacro %}


{% macro _strike_stage() %}
  {% do adapter.execute('drop view basket_sql_result') %}
  {% do basket_sql._release({'route': 'staged'}, basket_sql_stage.rows | list) %}
{% endmacro %}


{# An ephemeral model is a CTE, which each query that reads it must carry. #}
{% macro _with_ephemerals(sql) %}
  {% if '__dbt__cte__' not in sql %}
    {% do return(sql) %}
  {% endif %}
  {% set ctes = model.extra_ctes | map(attribute='sql') | join(',') %}
  {% do return('with' ~ ctes ~ '\nselect * from (' ~ sql ~ '\n) as step') %}
{% endmacro %}
