{# Bit sets, and the 63-bit ids of itemsets. #}

{#
  A row is a pair and its bit set. A row of `places` is a pair of the batch, a place to set and the
  size of the set.
#}
{% macro default__bit_sets(places, batch) -%}
  {#-
    bitstring_agg takes only a constant width, so spare bytes are cut. One width for all is quickest,
    while it costs under 64 bits a pairing. Otherwise each set gets the next of several widths.
  -#}
  select pair, cast(cast(bits as blob)[:(size + 7) // 8] as bit) as bits
  from (
    {%- if batch.largest and batch.frequent_pairs * batch.largest < 64 * batch.pairings %}
    select pair, size, bitstring_agg(place, 0, {{ batch.largest // 8 * 8 + 7 }}) as bits
    from {{ places }}
    group by pair, size
    {%- else %}
    select pair, size, case
      {%- for power in range(8, 31, 2) %}
      when size <= {{ 2 ** power }} then list_aggregate(places, 'bitstring_agg', 0, {{ 2 ** power - 1 }})
      {%- if batch.largest and batch.largest <= 2 ** power %}{% break %}{% endif %}
      {%- endfor %}
    end as bits
    from (select pair, size, list(place) as places from {{ places }} group by pair, size)
    {%- endif %}
  )
{%- endmacro %}

{% macro default__common_bits(first, second) %}{{ first }} & {{ second }}{% endmacro %}

{% macro default__count_bits(bits) %}bit_count({{ bits }}){% endmacro %}

{% macro default__exclusive_or(first, second) %}xor({{ first }}, {{ second }}){% endmacro %}

{% macro default__hash_text(digest) -%}
  cast(cast('0x' || left({{ digest }}, 16) as ubigint) >> 1 as bigint)
{%- endmacro %}

{% macro default__is_number(value) -%}
  {{ basket_sql._has_type(value, '[a-z]*int(?:eger)?$|float|double|decimal') }}
{%- endmacro %}

{# A condition that stops the query with a message. The message must depend on the row. #}
{% macro default__fail(message) %}error({{ message }}){% endmacro %}

{# Several columns as one value that can be compared, grouped and stored. #}
{% macro default__composite_key(columns) -%}
  struct_pack({% for column in columns %}part_{{ loop.index }} := {{ column }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{# One of the columns in a composite key, from 1. #}
{% macro default__key_part(key, place) %}{{ key }}.part_{{ place }}{% endmacro %}

{# False for a type that never reads as a word, which spares its values a cast to text. #}
{% macro default__may_be_word(value) %}typeof({{ value }}) not like '%int'{% endmacro %}

{# In a select list: a row for each element of a list, and one null for an empty list. #}
{% macro default__each_element(list) -%}
  unnest(case when len({{ list }}) > 0 then {{ list }} else [null] end)
{%- endmacro %}

{# Text cut into a list at each separator, which is taken literally. #}
{% macro default__split_text(text, separator) -%}
  string_to_array({{ text }}, {{ basket_sql._literal(separator) }})
{%- endmacro %}

{% macro default__present_values(values) -%}
  list_filter([{{ values }}], lambda value: value is not null)
{%- endmacro %}

{# An aggregate: a column of text as a sorted list, which is empty if there are no rows. #}
{% macro default__collect_text(text) -%}
  coalesce(list_sort(list({{ text }})), [])
{%- endmacro %}

{# A number that no other row has. #}
{% macro default__row_id() %}row_number() over (){% endmacro %}

{# An aggregate: a group's values as a sorted list. #}
{% macro default__collect_sorted(value) -%}
  list_sort(list({{ value }}))
{%- endmacro %}

{# An aggregate: a group's codes as a sorted list, without repeats or nulls. #}
{% macro default__collect_codes(code) -%}
  {#- Comparing neighbours is three times as fast as list_distinct. -#}
  list_transform([list_sort(list({{ code }}))], lambda sorted:
    list_filter(sorted, lambda code, place: code > coalesce(sorted[place - 1], -1)))[1]
{%- endmacro %}

{# In a select list: a row for each element. #}
{% macro default__each(list) %}unnest({{ list }}){% endmacro %}

{# In a select list: a row for each element, with the number of elements that come before it. #}
{% macro default__each_counted(list, element, earlier) -%}
  unnest({{ list }}) as {{ element }}, generate_subscripts({{ list }}, 1) - 1 as {{ earlier }}
{%- endmacro %}

{% macro default__list_size(list) %}cardinality({{ list }}){% endmacro %}

{% macro default__first_elements(list, number) %}{{ list }}[1:{{ number }}]{% endmacro %}

{# A list without its first `skipped` elements. #}
{% macro default__later_elements(list, skipped) %}{{ list }}[{{ skipped + 1 }}:]{% endmacro %}

{% macro default__list_of(elements) %}array[{{ elements }}]{% endmacro %}

{# Lines numbered from 0 for each anchor: anchor, size (the anchor's lines), place and partners. #}
{% macro default__number_by_anchor(lines) -%}
  select
    anchor,
    cast(count(*) over (partition by anchor) as integer) as size,
    cast(row_number() over (partition by anchor order by anchor) - 1 as integer) as place,
    partners
  from {{ lines }}
{%- endmacro %}

{# Whether a list has every element of another. #}
{% macro default__has_all(list, elements) -%}
  {#- Fifteen times as fast as list_has_all. -#}
  len(list_filter({{ elements }}, lambda element: not list_contains({{ list }}, element))) = 0
{%- endmacro %}

{# The element at a place, from 1, or null past the end. #}
{% macro default__element(list, place) %}{{ list }}[{{ place }}]{% endmacro %}

{% macro default__double_type() %}double{% endmacro %}

{# As `_double`, for a user's column, which may be of any type that holds numbers. #}
{% macro default__column_as_double(column) %}
  {% do return(basket_sql._double(column)) %}
{% endmacro %}

{% macro default__integer_division() %}//{% endmacro %}

{% macro default__wide_type() %}decimal(38, 0){% endmacro %}

{% macro default__each_integer(bounds) %}unnest(generate_series({{ bounds }})){% endmacro %}

{# An aggregate: the values of the rows that meet a condition, as a list in the order of a key. #}
{% macro default__offer_list(value, key, condition) -%}
  array_agg({{ value }} order by {{ key }}) filter (where {{ condition }})
{%- endmacro %}

{% macro default__no_offers() %}[]{% endmacro %}

{# A struct, a map, JSON or plain text, as text that shows its keys. #}
{% macro default__keyed_text(value) %}cast(to_json({{ value }}) as text){% endmacro %}

{# A number, or null for text that is none. #}
{% macro default__try_double(value) %}try_cast({{ value }} as double){% endmacro %}

{% macro default__element_count(list) %}array_length({{ list }}, 1){% endmacro %}

{% macro default__type_function() %}typeof{% endmacro %}

{# PostgreSQL asks this of every row, where a regular expression would be slow. #}
{% macro default__has_fraction_type(value) -%}
  {{ basket_sql._has_type(value, 'float|double|decimal') }}
{%- endmacro %}

{% macro default__has_time_type(value, zoned_only) -%}
  typeof({{ value }}) like 'TIMESTAMP{{ ' WITH TIME ZONE' if zoned_only else '%' }}'
{%- endmacro %}

{% macro default__plain_timestamp_type() %}timestamp{% endmacro %}

{# A list of texts as one, with commas. #}
{% macro default__joined_text(list) %}array_to_string({{ list }}, ', '){% endmacro %}

{# A value of any type as text that depends neither on the session's zone nor on its style of dates. #}
{% macro default__portable_text(value) -%}
  case when typeof({{ value }}) = 'TIMESTAMP WITH TIME ZONE'
    then cast(timezone('UTC', try_cast({{ value }} as timestamptz)) as text) else cast({{ value }} as text) end
{%- endmacro %}

{# Sort keys for a column of any type, which put text in code point order. #}
{% macro default__any_type_order(column) %}
  {% do return(column) %}
{% endmacro %}

{# The statements around the SELECTs, for scripts and staged models. #}

{# Store a step's rows. #}
{% macro default__store(name, select) -%}
create or replace temporary table {{ name }} as
{{ select }};
{%- endmacro %}

{% macro default__tuning(local, for_chain) %}
  {% do return([]) %}
{% endmacro %}

{% macro default__quote_name(name) %}
  {% do return('"' ~ name.replace('"', '""') ~ '"') %}
{% endmacro %}

{% macro default__quote_text(text) %}
  {% do return("'" ~ text.replace("'", "''") ~ "'") %}
{% endmacro %}

{# Text that sorts by code point, whatever the database's collation. #}
{% macro default__binary_order(text) %}
  {% do return(text) %}
{% endmacro %}

{% macro default__text_type() %}text{% endmacro %}

{% macro default__first_group(text, pattern) %}regexp_extract({{ text }}, {{ pattern }}, 1){% endmacro %}

{# Microseconds since 1970 in UTC. A date or a timestamp without a zone is taken as UTC. #}
{% macro default__epoch_microseconds(time) %}epoch_us({{ time }}){% endmacro %}

{% macro default__wall_clock(microseconds, zone) -%}
  {%- if zone == "'UTC'" -%}
    make_timestamp({{ microseconds }})
  {%- else -%}
    timezone({{ zone }}, make_timestamptz({{ microseconds }}))
  {%- endif -%}
{%- endmacro %}

{# Hints that change how fast a step runs, never its rows. #}

{# The number of slices worth making with `_spread`. #}
{% macro default__threads(plan) %}
  {% do return(1) %}
{% endmacro %}

{#
  The `most` counters that a step may keep in a plain array, and the most that stay `quick` to
  join to, or none where there are no such arrays.
#}
{% macro default__counter_limits() %}
  {% do return(none) %}
{% endmacro %}

{# The pairings that a batch may hold. Each batch reads all `lines`, so more lines mean larger ones. #}
{% macro default__pairings_in_batch(budget, lines) %}greatest({{ 5 * budget }}, 2 * {{ lines }}){% endmacro %}

{# As `_count_pairs`, where there are no counters. #}
{% macro default__count_in_parts(pairings, batch) %}
  {% do return(basket_sql._count_pairs(pairings, batch)) %}
{% endmacro %}

{#
  Columns of distinct rows, to join a far larger side to. DuckDB takes an unnest to add no rows,
  and would hash that side, unless this one seems to have a single row. Use an inner join on bare
  columns: only that looks small numbers up in an array. The rows must fit in memory.
#}
{% macro default__look_up(relation, columns) -%}
  (select {{ columns }} from {{ relation }})
{%- endmacro %}

{% macro default__keep_row_order(plan, keep) %}{% endmacro %}

{# A relation with a costly column added, which a filter on it must not compute a second time. #}
{% macro default__computed_once(relation, expression, name) -%}
  select *, {{ expression }} as {{ name }} from {{ relation }} offset 0
{%- endmacro %}

{#
  A column, unchanged. Where many rows share a join's key, DuckDB passes the matches on a few at a
  time, and a filter on lists then takes twice as long. An unnest gathers them into full chunks.
#}
{% macro default__in_full_chunks(column) %}{{ column }}{% endmacro %}

{% macro default__stop_after(rows) %}limit {{ rows + 1 }}{% endmacro %}

{# A relation: each of `rows` once for every element of its `list`, with that in the column `element`. #}
{% macro default__unnested(rows, list, element) -%}
  (select listed.*, {{ element }} from {{ rows }} as listed cross join unnest({{ list }}) as elements ({{ element }}))
{%- endmacro %}

{# The same, with the number of elements before it in the column `earlier`. #}
{% macro default__unnested_in_order(rows, list, element, earlier) -%}
  (
    select listed.*, {{ element }}, ordinal - 1 as {{ earlier }}
    from {{ rows }} as listed cross join unnest({{ list }}) with ordinality as elements ({{ element }}, ordinal)
  )
{%- endmacro %}

{# As unnested, but a row with an empty list stays, with a null element. #}
{% macro default__unnested_or_null(rows, list, element) -%}
  (select listed.*, {{ element }} from {{ rows }} as listed left join unnest({{ list }}) as elements ({{ element }}) on true)
{%- endmacro %}

{# A list of the integers from first to last. Standard SQL has no such function. #}
{% macro default__integers(first, last) %}sequence({{ first }}, {{ last }}){% endmacro %}

{% macro default__append(list, element) %}{{ list }} || array[{{ element }}]{% endmacro %}

{# An element's place in a list, from 1. #}
{% macro default__place_in(list, element) %}array_position({{ list }}, {{ element }}){% endmacro %}

{% macro default__contains_text(text, part) %}position({{ part }} in {{ text }}) > 0{% endmacro %}

{% macro default__as_decimal(value, digits, decimals) %}cast({{ value }} as decimal({{ digits }}, {{ decimals }})){% endmacro %}

{% macro default__make_date(year, month, day) %}make_date({{ year }}, {{ month }}, {{ day }}){% endmacro %}

{# The first day of a time's week, month, quarter or year. #}
{% macro default__first_day_of(unit, time) %}cast(date_trunc('{{ unit }}', {{ time }}) as date){% endmacro %}
