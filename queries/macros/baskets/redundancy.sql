{#
  Does every item on a rule's left side earn its place? One rule is more general than another if it has
  the same consequent and only some of the antecedent: bread -> jam is more general than
  {bread, milk} -> jam.

    improvement     confidence - the highest confidence of a more general rule
    weakest_item_z  the lowest z-score of an item on the left against the consequent, among the baskets
                    that hold the rest of the left side

  A rule is redundant unless its improvement is above 0 (Bayardo, Agrawal and Gunopulos). Rather than
  list all subsets of each rule, the query goes up one length at a time: each itemset takes the best
  confidence from the itemsets with one item fewer, which have taken it from theirs.
#}

{# One row per itemset of this length and consequent, with the best confidence of a more general rule. #}
{% macro _best_general(rules, previous_level, itemsets, frequent_items, length) -%}
with shorter as (
  select id, consequent_id, confidence as best
  from {{ basket_sql._measured(rules) }} as rules
  {%- if previous_level %}
  union all
  select id, consequent_id, best
  from {{ previous_level }}
  {%- endif %}
)

select members.id, consequent_id, max(best) as best
from {{ basket_sql._dialect('unnested', itemsets, 'codes', 'code') }} as members
join {{ frequent_items }} as items using (code)
join shorter on shorter.id = {{ basket_sql._dialect('exclusive_or', 'members.id', 'items.id') }}
where length = {{ length }}
group by members.id, consequent_id
{%- endmacro %}


{# One row per rule, with its improvement. `levels` come from _best_general. #}
{% macro _with_improvement(rules, levels) -%}
with general as (
  select * from {{ levels | join('\n  union all\n  select * from ') }}
)

select
  id, antecedent_id, consequent_id, baskets, antecedent_baskets, consequent_baskets, grp, total,
  confidence - coalesce(best, 0) as improvement
from {{ basket_sql._measured(rules) }} as rules
left join general using (id, consequent_id)
{%- endmacro %}


{# One row per rule, with its weakest_item_z. That is null if the left side has only one item. #}
{% macro _with_weakest_item(rules, itemsets, frequent_items, counts) -%}
with antecedents as (
  select id as antecedent_id, codes
  from {{ itemsets }}
  where length > 1 and id in (select antecedent_id from {{ rules }})
),

item_tests as (
  select
    rules.id,
    consequent_id,
    rules.baskets,
    antecedent_baskets,
    without_item.baskets as consequent_baskets,
    rest_of_left.baskets as total
  from {{ rules }} as rules
  join {{ basket_sql._dialect('unnested', 'antecedents', 'codes', 'code') }} as members using (antecedent_id)
  join {{ frequent_items }} as items using (code)
  join {{ counts }} as without_item
    on without_item.id = {{ basket_sql._dialect('exclusive_or', 'rules.id', 'items.id') }}
  join {{ counts }} as rest_of_left
    on rest_of_left.id = {{ basket_sql._dialect('exclusive_or', 'antecedent_id', 'items.id') }}
),

weakest as (
  select id, consequent_id, min(coalesce(z_score, 0)) as weakest_item_z
  from {{ basket_sql._measured('item_tests', ['z_score']) }} as measured
  group by id, consequent_id
)

select *
from {{ rules }} as rules
left join weakest using (id, consequent_id)
{%- endmacro %}
