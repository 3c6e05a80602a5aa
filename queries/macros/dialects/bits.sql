{# Bit sets, and the 63-bit ids of itemsets. #}

{#
  A row is a pair and its bit set. A row of `places` is a pair of the batch, a place to set and the
  size of the set.
#}
{% macro _bit_sets(places, batch) %}
  {% do return(adapter.dispatch('bit_sets', 'basket_sql')(places, batch)) %}
{% endmacro %}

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

{% macro spark__bit_sets(places, batch) -%}
  select pair, transform(sequence(0, (size - 1) div 64), n -> coalesce(try_element_at(words, n), 0)) as bits
  from (
    select pair, size, map_from_entries(collect_list((n, word))) as words
    from (
      select pair, size, place div 64 as n, bit_or(shiftleft(1L, place % 64)) as word
      from {{ places }}
      group by pair, size, n
    )
    group by pair, size
  )
{%- endmacro %}


{% macro _common_bits(first, second) %}
  {% do return(adapter.dispatch('common_bits', 'basket_sql')(first, second)) %}
{% endmacro %}

{% macro default__common_bits(first, second) %}{{ first }} & {{ second }}{% endmacro %}

{% macro spark__common_bits(first, second) -%}
  zip_with({{ first }}, {{ second }}, (x, y) -> x & y)
{%- endmacro %}


{% macro _count_bits(bits) %}
  {% do return(adapter.dispatch('count_bits', 'basket_sql')(bits)) %}
{% endmacro %}

{% macro default__count_bits(bits) %}bit_count({{ bits }}){% endmacro %}

{% macro spark__count_bits(bits) -%}
  aggregate({{ bits }}, 0L, (total, word) -> total + bit_count(word))
{%- endmacro %}


{% macro _xor(first, second) %}
  {% do return(adapter.dispatch('exclusive_or', 'basket_sql')(first, second)) %}
{% endmacro %}

{% macro default__exclusive_or(first, second) %}xor({{ first }}, {{ second }}){% endmacro %}

{% macro postgres__exclusive_or(first, second) %}({{ first }} # {{ second }}){% endmacro %}

{% macro spark__exclusive_or(first, second) %}({{ first }} ^ {{ second }}){% endmacro %}


{# The top 63 bits of a text's MD5: the same number on every engine. #}
{% macro _hash(text) %}
  {% do return(adapter.dispatch('hash_text', 'basket_sql')('md5(' ~ text ~ ')')) %}
{% endmacro %}

{% macro default__hash_text(digest) -%}
  cast(cast('0x' || left({{ digest }}, 16) as ubigint) >> 1 as bigint)
{%- endmacro %}

{% macro postgres__hash_text(digest) -%}
  cast(cast('x' || {{ digest }} as bit(63)) as bigint)
{%- endmacro %}

{% macro spark__hash_text(digest) -%}
  shiftrightunsigned(cast(conv(left({{ digest }}, 16), 16, -10) as bigint), 1)
{%- endmacro %}
