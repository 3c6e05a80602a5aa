{# Hints that depend on the size of a step. They change how fast a query runs, never its rows. #}

{# A step's rows in slices, because DuckDB reads each 122,880 rows of a table on one thread. #}
{% macro _spread(plan, relation, threads) %}
  {% set rows = basket_sql._row_count(plan, relation) %}
  {% if threads < 2 or not rows or rows < 2000 or rows > 500000 * threads %}
    {% do return(relation) %}
  {% endif %}
  {% set slices = [] %}
  {% for slice in range(threads) %}
    {% do slices.append('select * from %s where mod(rowid, %d) = %d' % (relation, threads, slice)) %}
  {% endfor %}
  {% do return('(' ~ slices | join(' union all ') ~ ')') %}
{% endmacro %}


{# The fragment `look_up`, for a step of any size. A large one stays as it is, so that its join can spill. #}
{% macro _look_up_step(plan, step, columns) %}
  {% set is_small = (basket_sql._row_count(plan, step) or 0) < 500000 %}
  {% do return(basket_sql._dialect('look_up', step, columns) if is_small else step) %}
{% endmacro %}


{# Stop a runaway step early, if there is a limit. That costs DuckDB its other threads. #}
{% macro _stop_after(rows) %}{{ basket_sql._dialect('stop_after', rows) if rows is not none }}{% endmacro %}
