{#
  Level 2 of Apriori: the pairs of items that at least min_count baskets hold.

  Any two frequent items are a candidate, and most never meet. So in place of a join, the query lists
  the pairs that each basket does hold, and counts them with a GROUP BY.

  A pair's rarer item is its anchor, and the commoner one its partner. A basket's codes are sorted from
  the commonest, so an item's partners are the codes before it: [0, 2, 5] gives anchor 2 with partners
  [0], and anchor 5 with partners [0, 2].

  One number is faster to group by than two, so a pair is numbered anchor * (anchor - 1) / 2 + partner:
  anchor 1 has pair 0, anchor 2 has pairs 1 and 2, and so on. Large searches take a batch of anchors at
  a time (see run/baskets/batches.sql).
#}

{% macro _first_pair(anchor, type='bigint') -%}
  {{ basket_sql._dialect('divide', 'cast(%s as %s) * (%s - 1)' % (anchor, type, anchor), 2) }}
{%- endmacro %}


{#
  One row per item in a basket, as an anchor, with the basket's commoner items as its partners.

  Anchors meet the condition `in_batch`, and have their code in the relation `among` if there is one.
  `long_lines` are such rows for baskets that were set apart (see run/baskets/long_baskets.sql).
#}
{% macro _anchored_lines(baskets, long_lines, in_batch, among, fewest_partners=1, carried='') -%}
{%- set anchors = basket_sql._dialect('later_elements', 'codes', fewest_partners) -%}
{%- set place = basket_sql._dialect('place_in', 'codes', 'anchor') -%}
{%- set wanted -%}
{% if among %}join {{ basket_sql._dialect('look_up', among, 'code') }} as anchors on code = anchor{% endif %}
where {{ in_batch }}
{%- endset -%}
select anchor{{ carried }}, {{ basket_sql._dialect('first_elements', 'codes', place ~ ' - 1') }} as partners
from {{ basket_sql._dialect('unnested', baskets, anchors, 'anchor') }} as lines
{{ wanted }}
{%- if long_lines %}
union all
select anchor{{ carried }}, partners from {{ long_lines }} as lines
{{ wanted }}
{%- endif %}
{%- endmacro %}


{# One row per pair in a basket. #}
{% macro _pairings(anchored_lines, batch, carried='') -%}
{%- set numbered -%}
(select *, {{ basket_sql._first_pair('anchor', batch.type) }} as first_pair from {{ anchored_lines }} as lines)
{%- endset -%}
select first_pair + partner as pair{{ carried }}
from {{ basket_sql._dialect('unnested', numbered, 'partners', 'partner') }} as pairings
{%- endmacro %}


{#
  One row per pair that may be frequent, with its count.

  With `among`, only pairings whose `column` is in that relation are counted.
#}
{% macro _count_pairs(pairings, batch, among=none, column=none) -%}
select pair, count(*) as baskets
from (
  {{ pairings }}
) as pairings
{% if among %}join {{ basket_sql._dialect('look_up', among, column) }} as wanted using ({{ column }}){% endif %}
group by pair
having count(*) >= {{ batch.min_count }}
{%- endmacro %}


{#
  One row per frequent pair, with its number turned back into its two items.

  The anchor is the pair's prefix and the partner its last item, as the join in apriori.sql takes them.
#}
{% macro _frequent_pairs(pair_counts, frequent_items, batch, restrictions) -%}
with counts as (
  select *, cast(floor((1 + sqrt({{ basket_sql._double('pair') }} * 8 + 1)) / 2) as integer) as anchor
  from (
    {{ pair_counts }}
  ) as pair_counts
)

select
  {{ basket_sql._dialect('exclusive_or', 'anchors.id', 'partners.id') }} as id,
  anchors.id as prefix_id, partners.id as last_id, partners.code as last_code,
  cast(pair as {{ batch.type }}) as pair, anchor, anchors.min_count, counts.baskets
from counts
join {{ frequent_items }} as anchors on anchors.code = anchor
join {{ frequent_items }} as partners on partners.code = pair - {{ basket_sql._first_pair('anchor') }}
where counts.baskets >= anchors.min_count{{ restrictions }}
{%- endmacro %}
