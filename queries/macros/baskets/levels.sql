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

anchored_lines as ({{ basket_sql._anchored_lines(
  basket_sql._spread(plan, search.baskets, search.threads),
  basket_sql._may_be_in('anchor', 'families', 'anchor', batch.span)
) }}),

numbered_lines as ({{ basket_sql._number_by_anchor('anchored_lines') }}),

places as (
  select first_pair + partner as pair, size, place
  from (
    select {{ basket_sql._first_pair('anchor') }} as first_pair, size, place, {{ basket_sql._each('partners') }} as partner
    from numbered_lines
  ) as pairings
  where {{ basket_sql._may_be_in('(first_pair + partner)', pairs, 'pair', batch.span) }}
),

bit_sets as ({{ basket_sql._bit_sets('places', batch.largest) }})

select id, parent, code, item_id, {{ basket_sql._list(['anchor', 'code']) }} as codes, min_count, bits
from {{ pairs }} as pairs
join bit_sets using (pair)
where {{ batch.anchors }}
{%- endmacro %}


{# A row is a frequent itemset, one item longer than those of `level`. #}
{% macro _next_level(plan, search, level, keep_bits) -%}
with candidates as (
  select
    {{ basket_sql._xor('elder.id', 'younger.item_id') }} as id,
    elder.id as parent,
    younger.code,
    younger.item_id,
    {{ basket_sql._xor('elder.item_id', 'younger.item_id') }} as new_pair,
    elder.codes,
    elder.min_count,
    {{ basket_sql._common_bits('elder.bits', 'younger.bits') }} as bits
  from {{ basket_sql._spread(plan, level, search.threads) }} as elder
  join {{ level }} as younger on younger.parent = elder.parent and younger.code < elder.code
),

counted as (select *, {{ basket_sql._count_bits('bits') }} as baskets from candidates)

select id, parent, code, item_id, array_append(codes, code) as codes, min_count, baskets{{ ', bits' if keep_bits }}
from counted
where baskets >= min_count {{ basket_sql._is_wanted(search, 'new_pair') }}
{{ basket_sql._stop_after(search.room) }}
{%- endmacro %}
