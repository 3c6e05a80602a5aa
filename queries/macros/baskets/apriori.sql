{#
  The level-wise search on bit sets. An itemset's anchor is its rarest item, and its bit set says
  which of the anchor's baskets hold it, so the sets are short and dense even in sparse data.
  Itemsets that differ only in their last item are siblings, and any two siblings make a
  candidate for the next level.
#}

{# A row is a frequent pair that has a sibling, with its bit set. #}
{% macro _pair_bits(plan, search, pairs, batch) -%}
with families as (
  select anchor from {{ pairs }} where {{ batch.anchors }} group by anchor having count(*) > 1
),

{# A basket with fewer than two commoner items holds none of this anchor's triples. -#}
anchored_lines as ({{ basket_sql._anchored_lines(plan, search, batch, 2, 'families') }}),

places as (
  select pair, size, place
  from ({{ basket_sql._pairings(basket_sql._dialect('number_by_anchor', 'anchored_lines'), batch, ', size, place') }}) as pairings
  join {{ basket_sql._dialect('look_up', pairs, 'pair') }} as frequent using (pair)
),

bit_sets as ({{ basket_sql._dialect('bit_sets', 'places', batch) }})

select id, parent, code, item_id, {{ basket_sql._list(['anchor', 'code']) }} as codes, min_count, bits
from {{ pairs }} as pairs
join bit_sets using (pair)
{%- endmacro %}


{# A row is a frequent itemset, one item longer than those of `level`. #}
{% macro _next_level(plan, search, level, keep_bits) -%}
{%- set may_explode = basket_sql._stop_after(search.room) and basket_sql._may_explode(plan, search, level) -%}
{%- set level = basket_sql._spread(plan, level, search.threads) -%}
with candidates as (
  select
    {{ basket_sql._dialect('exclusive_or', 'elder.id', 'younger.item_id') }} as id,
    elder.id as parent,
    younger.code,
    younger.item_id,
    {{ basket_sql._dialect('exclusive_or', 'elder.item_id', 'younger.item_id') }} as new_pair,
    elder.codes,
    elder.min_count,
    {{ basket_sql._dialect('common_bits', 'elder.bits', 'younger.bits') }} as bits
  from {{ level }} as elder
  join {{ level }} as younger on younger.parent = elder.parent and younger.code < elder.code
),

counted as ({{ basket_sql._dialect('computed_once', 'candidates', basket_sql._dialect('count_bits', 'bits'), 'baskets') }})

select id, parent, code, item_id, array_append(codes, code) as codes, min_count, baskets{{ ', bits' if keep_bits }}
from counted
where baskets >= min_count {{ basket_sql._is_wanted(search, 'new_pair') }}
{{ basket_sql._stop_after(search.room) if may_explode }}
{%- endmacro %}


{# Whether the level after this one could hold more itemsets than there is room for. #}
{% macro _may_explode(plan, search, level) %}
  {% set rows = basket_sql._row_count(plan, level) %}
  {% if rows is none or rows * [rows, basket_sql._row_count(plan, search.frequent)] | min // 2 <= search.room %}
    {% do return(false) %}
  {% endif %}
  {% set candidates -%}
    select sum(siblings * (siblings - 1)) / 2
    from (select count(*) as siblings from {{ level }} group by parent) as families
  {%- endset %}
  {% do return(basket_sql._fetch(plan, candidates)[0][0] > search.room) %}
{% endmacro %}
