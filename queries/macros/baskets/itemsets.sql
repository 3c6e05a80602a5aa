{#
  An itemset's support is the share of all baskets that hold it. A frequent itemset is

    maximal      if no frequent itemset contains it,
    closed       if no larger itemset is in exactly the same baskets,
    a generator  if no smaller itemset is in exactly the same baskets.

  It is enough to compare each itemset with its subsets that lack one item. The id of such a subset is
  the exclusive or of the itemset's id and the item's (see apriori.sql).
#}

{# One row per itemset of the kind asked for. #}
{% macro _itemsets_of_kind(itemsets, frequent_items, kind) -%}
with neighbours as (
  select
    members.id as superset_id,
    {{ basket_sql._dialect('exclusive_or', 'members.id', 'items.id') }} as subset_id,
    members.baskets as superset_baskets,
    total
  from {{ basket_sql._dialect('unnested', itemsets, 'codes', 'code') }} as members
  join {{ frequent_items }} as items using (code)
),

ruled_out as (
  select {{ 'superset_id' if kind == 'generators' else 'subset_id' }} as id
  from neighbours
  {%- if kind != 'maximal' %}
  left join {{ itemsets }} as subsets on subsets.id = subset_id
  -- The empty set has no row, and every basket holds it.
  where superset_baskets = coalesce(subsets.baskets, total)
  {%- endif %}
)

select *
from {{ itemsets }} as itemsets
where not exists (select 1 from ruled_out where ruled_out.id = itemsets.id)
{%- endmacro %}


{# One row per itemset, with its items' names as a sorted list. #}
{% macro _item_lists(itemsets, frequent_items) -%}
select members.id, {{ basket_sql._dialect('collect_sorted', 'item') }} as items
from {{ basket_sql._dialect('unnested', itemsets, 'codes', 'code') }} as members
join {{ frequent_items }} as frequent using (code)
group by members.id
{%- endmacro %}


{# One row per itemset, with its support. Any one of its items tells its group. #}
{% macro _with_support(itemsets, frequent_items) -%}
select id, length, codes, baskets, items.grp, {{ basket_sql._double('baskets') }} / total as support
from {{ itemsets }} as itemsets
join (select code, grp, total from {{ frequent_items }}) as items
  on code = {{ basket_sql._dialect('element', 'codes', 1) }}
{%- endmacro %}
