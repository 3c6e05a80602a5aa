{#
  A basket holds an itemset if it has every one of its items. Testing each basket against each itemset
  would take too long, so the two are first joined on the itemset's two rarest items, its anchor and its
  partner. That leaves few to test for the other items. A single item is its own partner.
#}

{# One row per itemset (id) and basket that holds it. #}
{% macro _holdings(itemsets, baskets) -%}
with members as (
  select id, code, row_number() over (partition by id order by code desc) as rarity
  from {{ basket_sql._dialect('unnested', itemsets, 'codes', 'code') }} as members
),

keyed as (
  select
    id,
    max(code) as anchor,
    min(case when rarity <= 2 then code end) as partner,
    {{ basket_sql._dialect('collect_codes', 'case when rarity > 2 then code end') }} as others
  from members
  group by id
),

anchored as (
  select basket, grp, codes, anchor, {{ basket_sql._dialect('first_elements', 'codes', 'commoner + 1') }} as partners
  from {{ basket_sql._dialect('unnested_in_order', baskets, 'codes', 'anchor', 'commoner') }} as lines
  join {{ basket_sql._dialect('look_up', '(select distinct anchor from keyed) as keyed', 'anchor') }} as anchors
    using (anchor)
),

meetings as (
  select {{ basket_sql._dialect('in_full_chunks', 'id') }}, basket, grp, codes, others
  from {{ basket_sql._dialect('unnested', 'anchored', 'partners', 'partner') }} as pairings
  join {{ basket_sql._dialect('look_up', 'keyed', 'id, anchor, partner, others') }} as keyed using (anchor, partner)
)

select id, basket, grp
from meetings
where {{ basket_sql._dialect('has_all', 'codes', 'others') }}
{%- endmacro %}
