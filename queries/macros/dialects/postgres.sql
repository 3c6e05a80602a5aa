{% macro postgres__bit_sets(places, batch) -%}
  {#- Setting a bit copies the set, so set them in short parts. "bit" pads to a given width. -#}
  select pair, bit_or("bit"(part_bits, size, true) >> part * 1024) as bits
  from (
    select pair, min(size) as size, place / 1024 as part,
      bit_or("bit"(b'1', least(size, 1024), true) >> place % 1024) as part_bits
    from {{ places }}
    group by pair, part
  ) as parts
  group by pair
{%- endmacro %}

{% macro postgres__exclusive_or(first, second) %}({{ first }} # {{ second }}){% endmacro %}

{% macro postgres__hash_text(digest) -%}
  cast(cast('x' || {{ digest }} as bit(63)) as bigint)
{%- endmacro %}

{# PostgreSQL would match a pattern anew for each row. #}
{% macro postgres__is_number(value) -%}
  pg_typeof({{ value }}) in ('smallint', 'integer', 'bigint', 'real', 'double precision', 'numeric', 'money')
{%- endmacro %}

{% macro postgres__fail(message) %}cast({{ message }} as boolean){% endmacro %}

{% macro postgres__composite_key(columns) -%}
  cast(array[{% for column in columns %}{{ basket_sql._as_text(column) }}{{ ', ' if not loop.last }}{% endfor %}] as text)
{%- endmacro %}

{% macro postgres__key_part(key, place) %}(cast({{ key }} as text[]))[{{ place }}]{% endmacro %}

{% macro postgres__may_be_word(value) %}pg_typeof({{ value }}) not in ('integer', 'bigint'){% endmacro %}

{% macro postgres__each_element(list) -%}
  unnest(case when cardinality({{ list }}) > 0 then {{ list }} else '{NULL}' end)
{%- endmacro %}

{% macro postgres__present_values(values) -%}
  array_remove(array[{{ values }}], null)
{%- endmacro %}

{% macro postgres__collect_text(text) -%}
  coalesce(array_agg({{ text }} order by {{ basket_sql._dialect('binary_order', text) }}), '{}')
{%- endmacro %}

{% macro postgres__collect_sorted(value) -%}
  array_agg({{ value }} order by {{ basket_sql._dialect('any_type_order', value) }})
{%- endmacro %}

{% macro postgres__collect_codes(code) -%}
  array_remove(array_agg(distinct {{ code }} order by {{ code }}), null)
{%- endmacro %}

{% macro postgres__has_all(list, elements) %}{{ list }} @> {{ elements }}{% endmacro %}

{% macro postgres__double_type() %}double precision{% endmacro %}

{# Money casts only to numeric, which would round a float. Each branch must compile for any type. #}
{% macro postgres__column_as_double(column) -%}
  case pg_typeof({{ column }})
    when 'double precision'::regtype then {{ column }}::text::double precision
    when 'real'::regtype then {{ column }}::text::real::double precision
    else {{ column }}::numeric::double precision
  end
{%- endmacro %}

{% macro postgres__integer_division() %}/{% endmacro %}

{% macro postgres__each_integer(bounds) %}generate_series({{ bounds }}){% endmacro %}

{% macro postgres__no_offers() %}'{}'{% endmacro %}

{% macro postgres__try_double(value) -%}
  {{ basket_sql._double(basket_sql._first_group(
    basket_sql._text(value), '^ *([-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})?) *$'
  )) }}
{%- endmacro %}

{% macro postgres__type_function() %}pg_typeof{% endmacro %}

{% macro postgres__has_fraction_type(value) -%}
  pg_typeof({{ value }}) in ('real', 'double precision', 'numeric')
{%- endmacro %}

{% macro postgres__has_time_type(value, zoned_only) -%}
  pg_typeof({{ value }}) in (regtype 'timestamptz'{{ ", regtype 'timestamp'" if not zoned_only }})
{%- endmacro %}

{% macro postgres__portable_text(value) -%}
  {%- set iso = '(to_jsonb(' ~ value ~ ") #>> '{}')" -%}
  case
    when pg_typeof({{ value }}) not in ('date', 'timestamp', 'timestamptz') then cast({{ value }} as text)
    when pg_typeof({{ value }}) in ('date', 'timestamp') then replace({{ iso }}, 'T', ' ')
    else replace(to_jsonb(timezone('UTC', cast({{ iso }} as timestamptz))) #>> '{}', 'T', ' ')
  end
{%- endmacro %}

{% macro postgres__any_type_order(column) %}
  case when pg_typeof({{ column }}) in (pg_typeof(text ''), pg_typeof(varchar ''), pg_typeof(char ''))
    then {{ basket_sql._text(column) }} end collate "C", {{ column }}
{% endmacro %}

{% macro postgres__store(name, select) -%}
drop table if exists pg_temp.{{ name }};
create temporary table {{ name }} as
{{ select }};
analyze {{ name }};
{%- endmacro %}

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

{% macro postgres__quote_text(text) %}
  {# The E form means the same whatever standard_conforming_strings is. #}
  {% set prefix = 'E' if '\\' in text else '' %}
  {% do return(prefix ~ basket_sql.default__quote_text(text.replace('\\', '\\\\'))) %}
{% endmacro %}

{% macro postgres__binary_order(text) %}
  {% do return(text ~ ' collate "C"') %}
{% endmacro %}

{% macro postgres__first_group(text, pattern) %}substring({{ text }} from {{ pattern }}){% endmacro %}

{% macro postgres__epoch_microseconds(time) -%}
  cast(extract(epoch from {{ time }}) * 1000000 as bigint)
{%- endmacro %}

{% macro postgres__wall_clock(microseconds, zone) -%}
  timezone({{ zone }}, to_timestamp(({{ microseconds }}) / 1000000.0))
{%- endmacro %}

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

{% macro postgres__unnested(rows, list, element) -%}
  (select *, unnest({{ list }}) as {{ element }} from {{ rows }} as listed)
{%- endmacro %}

{% macro postgres__unnested_in_order(rows, list, element, earlier) -%}
  (select *, unnest({{ list }}) as {{ element }}, generate_subscripts({{ list }}, 1) - 1 as {{ earlier }} from {{ rows }} as listed)
{%- endmacro %}

{% macro postgres__unnested_or_null(rows, list, element) -%}
  (select *, unnest(case when cardinality({{ list }}) > 0 then {{ list }} else '{NULL}' end) as {{ element }} from {{ rows }} as listed)
{%- endmacro %}

{% macro postgres__append(list, element) %}array_append({{ list }}, {{ element }}){% endmacro %}

{% macro postgres__integers(first, last) %}array(select generate_series({{ first }}, {{ last }})){% endmacro %}
