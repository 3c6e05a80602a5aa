{#
  Rules found in one group of baskets and counted again in another, such as a later period or a second
  store. The second count has no threshold, so a rule that has faded still gets its figures.

  check    A rule `holds` if the 95% interval of its lift in the other group lies above 1.
  compare  `z` is the two-sample score of a rule's two confidences. With n1 and n2 baskets that hold
           the antecedent, and p the confidence in both groups together,

             z = (confidence 1 - confidence 2) / sqrt(p * (1 - p) * (1 / n1 + 1 / n2))
#}

{# One row per itemset whose items the other group sells too, in that group's codes. #}
{% macro _recoded_itemsets(itemsets, frequent_items, other_items) -%}
select
  members.id,
  length,
  {{ basket_sql._dialect('collect_codes', 'others.code') }} as codes
from {{ basket_sql._dialect('unnested', itemsets, 'codes', 'code') }} as members
join {{ frequent_items }} as items using (code)
join {{ other_items }} as others using (item)
group by members.id, length
having count(*) = length
{%- endmacro %}


{# One row per rule, with its figures in the other group. A measure is null if a side is absent there. #}
{% macro _recounted_rules(rules, other_itemsets, other_baskets) -%}
with recounts as (
  select
    rules.id,
    consequent_id,
    coalesce(itemsets.baskets, 0) as baskets,
    antecedents.baskets as antecedent_baskets,
    consequents.baskets as consequent_baskets,
    (select nullif(count(*), 0) from {{ other_baskets }}) as total
  from {{ rules }} as rules
  left join {{ other_itemsets }} as itemsets on itemsets.id = rules.id
  left join {{ other_itemsets }} as antecedents on antecedents.id = antecedent_id
  left join {{ other_itemsets }} as consequents on consequents.id = consequent_id
)

select
  rules.*,
  other.baskets as other_baskets,
  coalesce(other.antecedent_baskets, 0) as other_antecedent_baskets,
  other.confidence as other_confidence,
  other.lift as other_lift,
  coalesce(other.lift_low > 1, false) as holds
from {{ rules }} as rules
join {{ basket_sql._measured('recounts', ['lift_low']) }} as other using (id, consequent_id)
{%- endmacro %}


{# One row per rule of either group, with its figures in both. The rules come from _recounted_rules. #}
{% macro _compared_rules(first_rules, first_sides, second_rules, second_sides) -%}
with either as (
  select
    id, antecedent_id, consequent_id,
    baskets as first_baskets, other_baskets as second_baskets,
    antecedent_baskets as first_trials, other_antecedent_baskets as second_trials,
    confidence as first_confidence, other_confidence as second_confidence,
    lift as first_lift, other_lift as second_lift
  from {{ basket_sql._measured(first_rules) }} as rules
  union all
  select
    id, antecedent_id, consequent_id,
    other_baskets, baskets, other_antecedent_baskets, antecedent_baskets,
    other_confidence, confidence, other_lift, lift
  from {{ basket_sql._measured(second_rules) }} as rules
  where not exists (
    select 1
    from {{ first_rules }} as known
    where known.id = rules.id and known.consequent_id = rules.consequent_id
  )
),

pooled as (
  select
    *,
    first_confidence - second_confidence as difference,
    {{ basket_sql._double('first_baskets + second_baskets') }} / (first_trials + second_trials) as p
  from either
),

sides as (
  select id, items from {{ first_sides }}
  union all
  select id, items from {{ second_sides }} as sides
  where not exists (select 1 from {{ first_sides }} as known where known.id = sides.id)
)

select
  pooled.*,
  antecedents.items as antecedent,
  consequents.items as consequent,
  case when difference = 0 then 0 else
    difference / sqrt(p * (1 - p) * (first_trials + second_trials) / nullif(first_trials * second_trials, 0))
  end as z
from pooled
join sides as antecedents on antecedents.id = antecedent_id
join sides as consequents on consequents.id = consequent_id
{%- endmacro %}
