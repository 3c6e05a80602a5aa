{# The statements around the SELECTs, for scripts and staged models. #}

{# Store a step's rows. #}
{% macro _store(name, select) %}
  {% do return(adapter.dispatch('store', 'basket_sql')(name, select)) %}
{% endmacro %}

{% macro default__store(name, select) -%}
create or replace temporary table {{ name }} as
{{ select }};
{%- endmacro %}

{% macro postgres__store(name, select) -%}
drop table if exists pg_temp.{{ name }};
create temporary table {{ name }} as
{{ select }};
analyze {{ name }};
{%- endmacro %}

{# A cached view keeps its query plan, which doubles with each step, so Spark needs real tables. #}
{% macro spark__store(name, select) -%}
drop table if exists {{ name }};
create table {{ name }} using parquet as
{{ select }};
{%- endmacro %}


{# Statements that suit the session to large steps or, if `local`, only its transaction. #}
{% macro _tuning(local, for_chain=false) %}
  {% do return(adapter.dispatch('tuning', 'basket_sql')(local, for_chain)) %}
{% endmacro %}

{% macro default__tuning(local, for_chain) %}
  {% do return([]) %}
{% endmacro %}

{#
  Compiling a step takes longer than it saves, and the stock 4 MB sends each grouping to disk.
  The planner cannot size an unnest, and would sort all its rows for a merge join. It has no
  statistics on a chain's steps, takes some for a single row, and would loop over them.
#}
{% macro postgres__tuning(local, for_chain) %}
  {% set statement -%}
select set_config(name, wanted, {{ local | lower }})
from pg_settings
join (
  values ('jit', 'off'), ('work_mem', '128MB'), ('enable_mergejoin', 'off'){{ ", ('enable_nestloop', 'off')" if for_chain }}
) as tuning (name, wanted) using (name)
where source = 'default';
  {%- endset %}
  {% do return([statement]) %}
{% endmacro %}


{# A relation of literal numbers. #}
{% macro _values(columns, rows) -%}
select * from (values
  {%- for row in rows or [[0] * columns | length] %}
  ({% for value in row %}{{ basket_sql._double("'%r'" % value) if value is float else basket_sql._literal(value) }}{{ ', ' if not loop.last }}{% endfor %}){{ ',' if not loop.last }}
  {%- endfor %}
) as given ({{ columns | join(', ') }}){{ ' where false' if not rows }}
{%- endmacro %}
