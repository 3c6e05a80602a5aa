{# Hints that change how fast a step runs, never its rows. #}

{# The number of slices worth making with `_spread`. #}
{% macro _threads(plan) %}
  {% do return(adapter.dispatch('threads', 'basket_sql')(plan)) %}
{% endmacro %}

{% macro default__threads(plan) %}
  {% do return(1) %}
{% endmacro %}

{% macro duckdb__threads(plan) %}
  {% set setting = basket_sql._fetch(plan, "select least(current_setting('threads'), 8)") %}
  {% do return(setting[0][0] if setting else 1) %}
{% endmacro %}


{# A step's rows in slices, because DuckDB reads each 122,880 rows of a table on one thread. #}
{% macro _spread(plan, relation, threads) %}
  {% set rows = basket_sql._row_count(plan, relation) %}
  {% if threads < 2 or not rows or rows < 2000 or rows > 500000 * threads %}
    {% do return(relation) %}
  {% endif %}
  {% set slices = [] %}
  {% for slice in range(threads) %}
    {% do slices.append('select * from %s where rowid %% %d = %d' % (relation, threads, slice)) %}
  {% endfor %}
  {% do return('(' ~ slices | join(' union all ') ~ ')') %}
{% endmacro %}


{#
  The `most` counters that a step may keep in a plain array, and the most that stay `quick` to
  join to, or none where there are no such arrays.
#}
{% macro _counter_limits() %}
  {% do return(adapter.dispatch('counter_limits', 'basket_sql')()) %}
{% endmacro %}

{% macro default__counter_limits() %}
  {% do return(none) %}
{% endmacro %}

{% macro duckdb__counter_limits() %}
  {% do return({'most': 2 ** 23 - 2, 'quick': 2 ** 20 - 3}) %}
{% endmacro %}


{# The pairings that a batch may hold. Each batch reads all `lines`, so more lines mean larger ones. #}
{% macro _pairings_in_batch(budget, lines) %}
  {% do return(adapter.dispatch('pairings_in_batch', 'basket_sql')(budget, lines)) %}
{% endmacro %}

{% macro default__pairings_in_batch(budget, lines) %}greatest({{ 5 * budget }}, 2 * {{ lines }}){% endmacro %}

{% macro spark__pairings_in_batch(budget, lines) %}{{ 100 * budget }}{% endmacro %}

{# From a count of 5 up, shared counters sift ever more pairings. #}
{% macro duckdb__pairings_in_batch(budget, lines) -%}
  case when min_count < 5 then {{ budget }} else min_count * least({{ budget }}, greatest({{ budget / 5 }}, {{ lines }} / 10)) end
{%- endmacro %}


{# As `_count_pairs`, where there are no counters. #}
{% macro _count_in_parts(pairings, batch) %}
  {% do return(adapter.dispatch('count_in_parts', 'basket_sql')(pairings, batch)) %}
{% endmacro %}

{% macro default__count_in_parts(pairings, batch) %}
  {% do return(basket_sql._count_pairs(pairings, batch)) %}
{% endmacro %}

{# Many small hash tables stay in cache, which halves the time. Their lists cannot spill to disk. #}
{% macro postgres__count_in_parts(pairings, batch) -%}
{%- if batch.pairings and batch.pairings < 20000000 and batch.pairs > 200000 -%}
select counts.*
from (select array_agg(pair) as pairs from ({{ pairings }}) as pairings group by pair % 509) as parts
cross join lateral ({{ basket_sql._count_pairs('select unnest(pairs) as pair', batch) }}) as counts
{%- else -%}
{{ basket_sql._count_pairs(pairings, batch) }}
{%- endif -%}
{%- endmacro %}


{#
  Columns of distinct rows, to join a far larger side to. DuckDB takes an unnest to add no rows,
  and would hash that side, unless this one seems to have a single row. Use an inner join on bare
  columns: only that looks small numbers up in an array. The rows must fit in memory.
#}
{% macro _look_up(relation, columns) %}
  {% do return(adapter.dispatch('look_up', 'basket_sql')(relation, columns)) %}
{% endmacro %}

{% macro default__look_up(relation, columns) -%}
  (select {{ columns }} from {{ relation }})
{%- endmacro %}

{% macro duckdb__look_up(relation, columns) -%}
  (select {% for name in columns.split(', ') %}unnest(list({{ name }})) as {{ name }}{{ ', ' if not loop.last }}{% endfor %} from {{ relation }})
{%- endmacro %}


{# As `_look_up`, for a step of any size. A large one stays as it is, so that its join can spill. #}
{% macro _look_up_step(plan, step, columns) %}
  {% set is_small = (basket_sql._row_count(plan, step) or 0) < 500000 %}
  {% do return(basket_sql._look_up(step, columns) if is_small else step) %}
{% endmacro %}


{# Whether steps must store rows in the order they come in. Threads cannot share a step that does. #}
{% macro _keep_row_order(plan, keep) %}
  {% do adapter.dispatch('keep_row_order', 'basket_sql')(plan, keep) %}
{% endmacro %}

{% macro default__keep_row_order(plan, keep) %}{% endmacro %}

{% macro duckdb__keep_row_order(plan, keep) %}
  {% set locked = basket_sql._fetch(plan, "select current_setting('lock_configuration')") %}
  {% if locked and not locked[0][0] %}
    {% do basket_sql._fetch(plan, 'set session preserve_insertion_order = ' ~ keep) %}
  {% endif %}
{% endmacro %}


{# A relation with a costly column added, which a filter on it must not compute a second time. #}
{% macro _computed_once(relation, expression, name) %}
  {% do return(adapter.dispatch('computed_once', 'basket_sql')(relation, expression, name)) %}
{% endmacro %}

{% macro default__computed_once(relation, expression, name) -%}
  select *, {{ expression }} as {{ name }} from {{ relation }} offset 0
{%- endmacro %}

{% macro duckdb__computed_once(relation, expression, name) -%}
  select *, unnest([{{ expression }}]) as {{ name }} from {{ relation }}
{%- endmacro %}


{#
  A column, unchanged. Where many rows share a join's key, DuckDB passes the matches on a few at a
  time, and a filter on lists then takes twice as long. An unnest gathers them into full chunks.
#}
{% macro _in_full_chunks(column) %}
  {% do return(adapter.dispatch('in_full_chunks', 'basket_sql')(column)) %}
{% endmacro %}

{% macro default__in_full_chunks(column) %}{{ column }}{% endmacro %}

{% macro duckdb__in_full_chunks(column) %}unnest([{{ column }}]) as {{ column }}{% endmacro %}


{# Stop a runaway step early. That costs DuckDB its other threads, and Spark its other tasks. #}
{% macro _stop_after(rows) %}
  {% do return('' if rows is none else adapter.dispatch('stop_after', 'basket_sql')(rows)) %}
{% endmacro %}

{% macro default__stop_after(rows) %}limit {{ rows + 1 }}{% endmacro %}

{% macro spark__stop_after(rows) %}{% endmacro %}
