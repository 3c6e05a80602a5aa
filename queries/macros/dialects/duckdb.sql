{# Where DuckDB differs from standard.sql, which says what each fragment means. #}

{% macro duckdb__is_supported() %}{% do return(true) %}{% endmacro %}


{# ---- Types and numbers ---- #}

{% macro duckdb__wide_type() %}hugeint{% endmacro %}

{% macro duckdb__has_type(value, kind) -%}
  typeof({{ value }}) similar to '{{ {
    'number': '[A-Z]*INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*',
    'fraction': 'FLOAT|DOUBLE|DECIMAL.*',
    'date': 'DATE',
    'timestamp': 'TIMESTAMP.*',
    'instant': 'TIMESTAMP WITH TIME ZONE',
  }[kind] }}'
{%- endmacro %}

{% macro duckdb__composite_key(columns) -%}
  struct_pack(
    {%- for column in columns %}part_{{ loop.index }} := {{ column }}{{ ', ' if not loop.last }}{% endfor -%}
  )
{%- endmacro %}

{% macro duckdb__divide(dividend, divisor) %}(({{ dividend }}) // ({{ divisor }})){% endmacro %}

{% macro duckdb__exclusive_or(first, second) %}xor({{ first }}, {{ second }}){% endmacro %}

{% macro duckdb__hash_text(digest) -%}
  cast(cast('0x' || left({{ digest }}, 16) as ubigint) >> 1 as bigint)
{%- endmacro %}


{# ---- Text and times ---- #}

{% macro duckdb__portable_text(value) -%}
  case when typeof({{ value }}) = 'TIMESTAMP WITH TIME ZONE'
    then cast(timezone('UTC', try_cast({{ value }} as timestamptz)) as varchar)
    else cast({{ value }} as varchar)
  end
{%- endmacro %}

{% macro duckdb__epoch_microseconds(time) %}epoch_us({{ time }}){% endmacro %}

{% macro duckdb__wall_clock(microseconds, zone) -%}
  {%- if zone == "'UTC'" -%}
    make_timestamp({{ microseconds }})
  {%- else -%}
    timezone({{ zone }}, make_timestamptz({{ microseconds }}))
  {%- endif -%}
{%- endmacro %}


{# ---- Lists ---- #}

{% macro duckdb__present_values(values) -%}
  list_filter([{{ values }}], lambda value: value is not null)
{%- endmacro %}

{% macro duckdb__integers(first, last) %}generate_series({{ first }}, {{ last }}){% endmacro %}

{% macro duckdb__list_size(list) %}len({{ list }}){% endmacro %}

{# Fifteen times as fast as list_has_all. #}
{% macro duckdb__has_all(list, elements) -%}
  len(list_filter({{ elements }}, lambda element: not list_contains({{ list }}, element))) = 0
{%- endmacro %}

{% macro duckdb__collect_sorted(value) %}list_sort(list({{ value }})){% endmacro %}

{# Comparing neighbours is three times as fast as list_distinct. #}
{% macro duckdb__collect_codes(code) -%}
  list_transform([list_sort(list({{ code }}))], lambda sorted:
    list_filter(sorted, lambda code, place: code > coalesce(sorted[place - 1], -1)))[1]
{%- endmacro %}

{% macro duckdb__unnested(rows, list, element) -%}
  (select *, unnest({{ list }}) as {{ element }} from {{ rows }} as listed)
{%- endmacro %}

{% macro duckdb__unnested_in_order(rows, list, element, earlier) -%}
  (
    select *, unnest({{ list }}) as {{ element }}, generate_subscripts({{ list }}, 1) - 1 as {{ earlier }}
    from {{ rows }} as listed
  )
{%- endmacro %}


{# ---- Bit sets ---- #}

{% macro duckdb__number_by_anchor(lines, within) -%}
  select
    anchor{{ within }},
    len(lines)::integer as size,
    unnest(range(len(lines)))::integer as place,
    unnest(lines) as partners
  from (select anchor{{ within }}, list(partners) as lines from {{ lines }} group by all)
{%- endmacro %}

{#
  bitstring_agg takes only a constant width, so spare bytes are cut. One width for all is quickest
  while it costs under 64 bits per pairing. Otherwise each set gets the next of several widths.
#}
{% macro duckdb__bit_sets(places, batch, within) -%}
  select pair{{ within }}, cast(cast(bits as blob)[:(size + 7) // 8] as bit) as bits
  from (
    {%- if batch.largest and batch.frequent_pairs * batch.largest < 64 * batch.pairings %}
    select pair{{ within }}, size, bitstring_agg(place, 0, {{ batch.largest // 8 * 8 + 7 }}) as bits
    from {{ places }}
    group by all
    {%- else %}
    select pair{{ within }}, size, case
      {%- for power in range(8, 31, 2) %}
      when size <= {{ 2 ** power }} then list_aggregate(places, 'bitstring_agg', 0, {{ 2 ** power - 1 }})
      {%- if batch.largest and batch.largest <= 2 ** power %}{% break %}{% endif %}
      {%- endfor %}
    end as bits
    from (select pair{{ within }}, size, list(place) as places from {{ places }} group by all)
    {%- endif %}
  )
{%- endmacro %}


{# ---- Errors and hints ---- #}

{% macro duckdb__fail(message) %}error({{ message }}){% endmacro %}

{% macro duckdb__keep_row_order(plan, keep) %}
  {% set locked = basket_sql._fetch(plan, "select current_setting('lock_configuration')") %}
  {% if locked and not locked[0][0] %}
    {% do basket_sql._fetch(plan, 'set session preserve_insertion_order = ' ~ keep) %}
  {% endif %}
{% endmacro %}

{% macro duckdb__threads(plan) %}
  {% set setting = basket_sql._fetch(plan, "select least(current_setting('threads'), 8)") %}
  {% do return(setting[0][0] if setting else 1) %}
{% endmacro %}

{% macro duckdb__may_be_word(value) -%}
  typeof({{ value }}) similar to 'VARCHAR|ENUM.*|DOUBLE|FLOAT'
{%- endmacro %}

{% macro duckdb__counter_limits() %}{% do return({'most': 2 ** 23 - 2, 'quick': 2 ** 20 - 3}) %}{% endmacro %}

{# From a count of 5 up, shared counters sift out more and more pairings. #}
{% macro duckdb__pairings_in_batch(budget, lines) -%}
  case when min_count < 5 then {{ budget }}
    else min_count * least({{ budget }}, greatest({{ budget / 5 }}, {{ lines }} / 10))
  end
{%- endmacro %}

{#
  DuckDB assumes that an unnest adds no rows, and would hash the larger side unless this one seems to
  have a single row. Only an inner join on bare columns looks small numbers up in an array.
#}
{% macro duckdb__look_up(relation, columns) -%}
  (select {% for name in columns.split(', ') -%}
    unnest(list({{ name }})) as {{ name }}{{ ', ' if not loop.last }}
  {%- endfor %} from {{ relation }})
{%- endmacro %}

{% macro duckdb__computed_once(relation, expression, name) -%}
  select *, unnest([{{ expression }}]) as {{ name }} from {{ relation }}
{%- endmacro %}

{#
  Such a join passes its matches on a few at a time, and a filter on lists then takes twice as long.
  An unnest gathers them into full chunks.
#}
{% macro duckdb__in_full_chunks(column) %}unnest([{{ column }}]) as {{ column }}{% endmacro %}
