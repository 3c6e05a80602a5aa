{#
  A rule splits a frequent itemset in two: "baskets that hold the antecedent also hold the consequent".
  {bread, butter, jam} gives {bread, butter} -> {jam}, {bread, jam} -> {butter} and so on.

  Both sides are subsets of a frequent itemset, so they are frequent too and have been counted already.
  Making a rule therefore takes only joins. They are on ids: the exclusive or of an itemset's id and an
  item's id is the id of the itemset without that item, or with it if it was absent (see apriori.sql).

  A rule has four counts, which measures.sql turns into support, confidence and lift.
#}

{# One row per rule with one item on the right: each item of each itemset takes that place in turn. #}
{% macro _rules_from_itemsets(itemsets, frequent_items, counts, will_grow) -%}
select
  members.id, antecedents.id as antecedent_id, items.id as consequent_id,
  members.baskets, antecedents.baskets as antecedent_baskets, items.baskets as consequent_baskets,
  grp, total{{ ', members.codes, code as last_moved' if will_grow }}
from {{ basket_sql._dialect('unnested', itemsets, 'codes', 'code') }} as members
join {{ frequent_items }} as items using (code)
join {{ counts }} as antecedents
  on antecedents.id = {{ basket_sql._dialect('exclusive_or', 'members.id', 'items.id') }}
{%- endmacro %}


{#
  One row per rule made by moving one more item of a rule to the right.

  Items move in the order of their codes, so that each rule is made once. A move never raises
  confidence, so only the rules that passed min_confidence need to be given.
#}
{% macro _rules_from_rules(rules, frequent_items, counts, will_grow) -%}
select
  members.id, antecedents.id as antecedent_id, consequents.id as consequent_id,
  members.baskets, antecedents.baskets as antecedent_baskets, consequents.baskets as consequent_baskets,
  items.grp, items.total{{ ', members.codes, code as last_moved' if will_grow }}
from {{ basket_sql._dialect('unnested', rules, 'codes', 'code') }} as members
join {{ frequent_items }} as items using (code)
join {{ counts }} as consequents
  on consequents.id = {{ basket_sql._dialect('exclusive_or', 'members.consequent_id', 'items.id') }}
join {{ counts }} as antecedents
  on antecedents.id = {{ basket_sql._dialect('exclusive_or', 'members.id', 'consequents.id') }}
where code > members.last_moved
{%- endmacro %}


{#
  One row per rule, except that of A -> B and B -> A only the one with the higher confidence stays.

  Both have the same baskets, so that is the one with the rarer antecedent. Ids settle a tie.
#}
{% macro _without_mirrors(rules) -%}
select *
from {{ rules }} as rules
where antecedent_baskets < consequent_baskets
  or (antecedent_baskets = consequent_baskets and antecedent_id < consequent_id)
  or not exists (
    select 1
    from {{ rules }} as mirrors
    where mirrors.antecedent_id = rules.consequent_id and mirrors.consequent_id = rules.antecedent_id
  )
{%- endmacro %}


{# One row per itemset that is a side of some rule. #}
{% macro _sides_of_rules(rules, itemsets) -%}
{#- Grouped, because PostgreSQL would greatly overrate the size of a union in a chain. -#}
{%- set used -%}
(
  select id from (select antecedent_id as id from {{ rules }} union all select consequent_id from {{ rules }}) as ids
  group by id
) as used
{%- endset -%}
select id, codes
from {{ itemsets }} as itemsets
join {{ basket_sql._dialect('look_up', used, 'id') }} as sides using (id)
{%- endmacro %}
