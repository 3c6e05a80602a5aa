{#
  A row is an itemset's id and a basket that holds it (basket, grp). Itemsets meet baskets on their
  two rarest items, which leaves few to test in full. A single item is its own partner.
#}
{% macro _holdings(itemsets, baskets) -%}
with members as (
  select id, code, row_number() over (partition by id order by code desc) as rarity
  from (select id, {{ basket_sql._dialect('each', 'codes') }} as code from {{ itemsets }} as itemsets) as members
),

keyed as (
  select
    id,
    max(code) as anchor,
    min(code) filter (where rarity <= 2) as partner,
    {{ basket_sql._dialect('collect_codes', 'case when rarity > 2 then code end') }} as others
  from members
  group by id
),

pairings as (
  select basket, grp, codes, anchor, {{ basket_sql._dialect('each', basket_sql._dialect('first_elements', 'codes', 'commoner + 1')) }} as partner
  from (select basket, grp, codes, {{ basket_sql._dialect('each_counted', 'codes', 'anchor', 'commoner') }} from {{ baskets }} as baskets) as lines
  join {{ basket_sql._dialect('look_up', '(select distinct anchor from keyed) as keyed', 'anchor') }} as anchors using (anchor)
),

meetings as (
  select {{ basket_sql._dialect('in_full_chunks', 'id') }}, basket, grp, codes, others
  from pairings
  join {{ basket_sql._dialect('look_up', 'keyed', 'id, anchor, partner, others') }} as keyed using (anchor, partner)
)

select id, basket, grp from meetings where {{ basket_sql._dialect('has_all', 'codes', 'others') }}
{%- endmacro %}
