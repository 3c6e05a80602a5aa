{#
  A column, unchanged. Where many rows share a join's key, DuckDB passes the matches on a few at a
  time, and a filter on lists then takes twice as long. An unnest gathers them into full chunks.
#}
{% macro _in_full_chunks(column) %}
  {% do return(adapter.dispatch('in_full_chunks', 'basket_sql')(column)) %}
{% endmacro %}

{% macro default__in_full_chunks(column) %}{{ column }}{% endmacro %}

{% macro duckdb__in_full_chunks(column) %}unnest([{{ column }}]) as {{ column }}{% endmacro %}
