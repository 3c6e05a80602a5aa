{#
  An analysis is a macro that adds named SELECTs to a plan and returns a last SELECT over them.
  The plan's route decides what a step becomes:

    chain      a link in one chain of CTEs. The data cannot be looked at.
    staged     a temporary table, made at once. See staged.sql.
    rehearsal  nothing, and the data looks empty. This checks the arguments and runs no query.

  Python replaces _step, _row_count, _fetch, _release and _column_names with its own.
#}

{% macro _new_plan() %}
  {% do return({'steps': [], 'route': basket_sql._route() if execute is defined else 'chain'}) %}
{% endmacro %}


{# Add a step, and return the name by which later steps read it. #}
{% macro _step(plan, name, sql) %}
  {% set sql = basket_sql._with_one_alias(sql) %}
  {# A staged model may have several plans, whose tables must not share a name. #}
  {% set steps = basket_sql_stage.steps if plan.route == 'staged' else plan.steps %}
  {% set relation = 'step_%d_%s' % (steps | length + 1, name) %}
  {% do steps.append({'name': relation, 'sql': sql}) %}
  {% if plan.route == 'staged' %}
    {% do adapter.execute(basket_sql._dialect('store', relation, basket_sql._with_ephemerals(sql))) %}
    {% set rows = basket_sql._fetch(plan, 'select count(*) from ' ~ relation)[0][0] %}
    {% do basket_sql_stage.rows.update({relation: rows}) %}
  {% endif %}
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
    {% set select = basket_sql._with_ephemerals(basket_sql._with_one_alias(sql)) %}
    {% do return(adapter.execute(select, fetch=true)[1].rows | map('list') | list) %}
  {% endif %}
  {% do return([] if plan.route == 'rehearsal' else none) %}
{% endmacro %}


{# No later step reads these relations. #}
{% macro _release(plan, relations) %}
  {% for relation in relations
    if plan.route == 'staged' and basket_sql_stage.rows.pop(relation, none) is not none %}
    {% do adapter.execute('drop table ' ~ relation) %}
  {% endfor %}
{% endmacro %}


{#
  The names of a source's columns, or none where they cannot be seen. A chain is also rendered
  before its sources are built or readable, so it asks only the catalogue of tables and views.
#}
{% macro _column_names(plan, source) %}
  {% if plan.route == 'staged' %}
    {% set select = basket_sql._with_one_alias('select * from %s as source limit 0' % (source,)) %}
    {% do return(adapter.get_column_schema_from_query(basket_sql._with_ephemerals(select)) | map(attribute='name') | list) %}
  {% elif source is string or source.is_cte or not invocation_args_dict.get('introspect', true) %}
    {% do return(none) %}
  {% endif %}
  {% set select -%}
    select column_name from information_schema.columns
    where lower(table_catalog || '.' || table_schema || '.' || table_name)
      = lower({{ basket_sql._literal([source.database, source.schema, source.identifier] | join('.')) }})
    order by ordinal_position
  {%- endset %}
  {% do return(adapter.execute(select, fetch=true)[1].rows | map('first') | list or none) %}
{% endmacro %}


{# Whether dbt is only compiling, and the source is a relation that a later run may build. #}
{% macro _may_be_built_later(source) %}
  {% do return(source is not string and not source.is_cte and flags.WHICH in ['compile', 'generate']) %}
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
