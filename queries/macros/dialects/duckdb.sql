{% macro duckdb__may_be_word(value) %}typeof({{ value }}) similar to 'VARCHAR|ENUM.*|DOUBLE|FLOAT'{% endmacro %}

{% macro duckdb__list_size(list) %}len({{ list }}){% endmacro %}

{% macro duckdb__number_by_anchor(lines) -%}
  select anchor, len(lines)::integer as size, unnest(range(len(lines)))::integer as place, unnest(lines) as partners
  from (select anchor, list(partners) as lines from {{ lines }} group by anchor)
{%- endmacro %}

{% macro duckdb__wide_type() %}hugeint{% endmacro %}

{% macro duckdb__threads(plan) %}
  {% set setting = basket_sql._fetch(plan, "select least(current_setting('threads'), 8)") %}
  {% do return(setting[0][0] if setting else 1) %}
{% endmacro %}

{% macro duckdb__counter_limits() %}
  {% do return({'most': 2 ** 23 - 2, 'quick': 2 ** 20 - 3}) %}
{% endmacro %}

{# From a count of 5 up, shared counters sift ever more pairings. #}
{% macro duckdb__pairings_in_batch(budget, lines) -%}
  case when min_count < 5 then {{ budget }} else min_count * least({{ budget }}, greatest({{ budget / 5 }}, {{ lines }} / 10)) end
{%- endmacro %}

{% macro duckdb__look_up(relation, columns) -%}
  (select {% for name in columns.split(', ') %}unnest(list({{ name }})) as {{ name }}{{ ', ' if not loop.last }}{% endfor %} from {{ relation }})
{%- endmacro %}

{% macro duckdb__keep_row_order(plan, keep) %}
  {% set locked = basket_sql._fetch(plan, "select current_setting('lock_configuration')") %}
  {% if locked and not locked[0][0] %}
    {% do basket_sql._fetch(plan, 'set session preserve_insertion_order = ' ~ keep) %}
  {% endif %}
{% endmacro %}

{% macro duckdb__computed_once(relation, expression, name) -%}
  select *, unnest([{{ expression }}]) as {{ name }} from {{ relation }}
{%- endmacro %}

{% macro duckdb__in_full_chunks(column) %}unnest([{{ column }}]) as {{ column }}{% endmacro %}

{% macro duckdb__unnested(rows, list, element) -%}
  (select *, unnest({{ list }}) as {{ element }} from {{ rows }} as listed)
{%- endmacro %}

{% macro duckdb__unnested_in_order(rows, list, element, earlier) -%}
  (select *, unnest({{ list }}) as {{ element }}, generate_subscripts({{ list }}, 1) - 1 as {{ earlier }} from {{ rows }} as listed)
{%- endmacro %}

{% macro duckdb__unnested_or_null(rows, list, element) -%}
  (select *, unnest(case when len({{ list }}) > 0 then {{ list }} else [null] end) as {{ element }} from {{ rows }} as listed)
{%- endmacro %}

{% macro duckdb__append(list, element) %}array_append({{ list }}, {{ element }}){% endmacro %}

{% macro duckdb__integers(first, last) %}generate_series({{ first }}, {{ last }}){% endmacro %}
