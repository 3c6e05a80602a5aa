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

{% macro spark__common_bits(first, second) -%}
  zip_with({{ first }}, {{ second }}, (x, y) -> x & y)
{%- endmacro %}

{% macro spark__count_bits(bits) -%}
  aggregate({{ bits }}, 0L, (total, word) -> total + bit_count(word))
{%- endmacro %}

{% macro spark__exclusive_or(first, second) %}({{ first }} ^ {{ second }}){% endmacro %}

{% macro spark__hash_text(digest) -%}
  shiftrightunsigned(cast(conv(left({{ digest }}, 16), 16, -10) as bigint), 1)
{%- endmacro %}

{% macro spark__fail(message) %}cast(raise_error({{ message }}) as boolean){% endmacro %}

{% macro spark__composite_key(columns) -%}
  struct({% for column in columns %}{{ column }} as part_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro spark__each_element(list) -%}
  explode_outer({{ list }})
{%- endmacro %}

{% macro spark__split_text(text, separator) -%}
  split({{ text }}, {{ basket_sql._literal('\\Q' ~ separator ~ '\\E') }})
{%- endmacro %}

{% macro spark__present_values(values) -%}
  array_compact(array({{ values }}))
{%- endmacro %}

{% macro spark__collect_text(text) -%}
  sort_array(collect_list({{ text }}))
{%- endmacro %}

{% macro spark__row_id() %}monotonically_increasing_id(){% endmacro %}

{% macro spark__collect_sorted(value) -%}
  sort_array(collect_list({{ value }}))
{%- endmacro %}

{% macro spark__collect_codes(code) -%}
  sort_array(collect_set({{ code }}))
{%- endmacro %}

{% macro spark__each(list) %}explode({{ list }}){% endmacro %}

{% macro spark__each_counted(list, element, earlier) -%}
  posexplode({{ list }}) as ({{ earlier }}, {{ element }})
{%- endmacro %}

{% macro spark__first_elements(list, number) -%}
  slice({{ list }}, 1, cast({{ number }} as integer))
{%- endmacro %}

{% macro spark__later_elements(list, skipped) -%}
  slice({{ list }}, {{ skipped + 1 }}, size({{ list }}))
{%- endmacro %}

{% macro spark__list_of(elements) %}array({{ elements }}){% endmacro %}

{% macro spark__has_all(list, elements) -%}
  forall({{ elements }}, element -> array_contains({{ list }}, element))
{%- endmacro %}

{% macro spark__element(list, place) %}get({{ list }}, {{ place - 1 }}){% endmacro %}

{% macro spark__integer_division() %}div{% endmacro %}

{% macro spark__each_integer(bounds) %}explode(sequence({{ bounds }})){% endmacro %}

{% macro spark__offer_list(value, key, condition) -%}
  transform(
    array_sort(collect_list(case when {{ condition }} then struct({{ key }} as k, {{ value }} as v) end)),
    pair -> pair.v
  )
{%- endmacro %}

{% macro spark__no_offers() %}array(){% endmacro %}

{% macro spark__keyed_text(value) %}to_json(named_struct('value', {{ value }})){% endmacro %}

{% macro spark__element_count(list) %}size({{ list }}){% endmacro %}

{% macro spark__has_time_type(value, zoned_only) -%}
  typeof({{ value }}) like 'timestamp{{ '%' if not zoned_only }}'
{%- endmacro %}

{% macro spark__plain_timestamp_type() %}timestamp_ntz{% endmacro %}

{% macro spark__joined_text(list) %}array_join({{ list }}, ', '){% endmacro %}

{% macro spark__portable_text(value) -%}
  {%- set options = "map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')" -%}
  case when typeof({{ value }}) = 'timestamp'
    then cast(cast(get_json_object(to_json(named_struct('v', {{ value }}), {{ options }}), '$.v') as timestamp_ntz) as string)
    else cast({{ value }} as string)
  end
{%- endmacro %}

{# A cached view keeps its query plan, which doubles with each step, so Spark needs real tables. #}
{% macro spark__store(name, select) -%}
drop table if exists {{ name }};
create table {{ name }} using parquet as
{{ select }};
{%- endmacro %}

{% macro spark__quote_name(name) %}
  {% do return('`' ~ name.replace('`', '``') ~ '`') %}
{% endmacro %}

{% macro spark__quote_text(text) %}
  {# Spark expands ${name} even inside a literal. #}
  {% set escaped = text.replace('\\', '\\\\').replace("'", "\\'").replace('${', '$\\{') %}
  {% do return("'" ~ escaped ~ "'") %}
{% endmacro %}

{% macro spark__text_type() %}string{% endmacro %}

{% macro spark__epoch_microseconds(time) -%}
  case
    when typeof({{ time }}) = 'timestamp' then unix_micros(cast({{ time }} as timestamp))
    else timestampdiff(microsecond, timestamp_ntz '1970-01-01', cast({{ time }} as timestamp_ntz))
  end
{%- endmacro %}

{% macro spark__wall_clock(microseconds, zone) -%}
  convert_timezone(
    'UTC', {{ zone }},
    timestamp_ntz '1970-01-01' + ({{ microseconds }}) * interval '0.000001' second
  )
{%- endmacro %}

{% macro spark__pairings_in_batch(budget, lines) %}{{ 100 * budget }}{% endmacro %}

{% macro spark__stop_after(rows) %}{% endmacro %}

{% macro spark__unnested(rows, list, element) -%}
  (select *, explode({{ list }}) as {{ element }} from {{ rows }} as listed)
{%- endmacro %}

{% macro spark__unnested_in_order(rows, list, element, earlier) -%}
  (select *, posexplode({{ list }}) as ({{ earlier }}, {{ element }}) from {{ rows }} as listed)
{%- endmacro %}

{% macro spark__unnested_or_null(rows, list, element) -%}
  (select *, explode_outer({{ list }}) as {{ element }} from {{ rows }} as listed)
{%- endmacro %}

{% macro spark__append(list, element) %}array_append({{ list }}, {{ element }}){% endmacro %}
