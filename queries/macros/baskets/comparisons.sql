{#
  Rules found in one group of baskets and counted again in another, such as a later period or a second
  store. The second count has no threshold, so a rule that has faded still gets its figures.

  check    A rule `holds` if its adjusted_p in the other group is at most 0.05, in both directions.
  compare  `z` is the two-sample score of a rule's two confidences. With n1 and n2 baskets that hold
           the antecedent, and p the confidence in both groups together,

             z = (confidence 1 - confidence 2) / sqrt(p * (1 - p) * (1 / n1 + 1 / n2))

           changes.sql says whether the difference is real, and what kind it is.
#}

{# One row per basket of the `groups`, with the same code for an item in all of them. #}
{% macro _pooled_baskets(baskets, shared_codes, groups) -%}
select basket, grp, {{ basket_sql._dialect('collect_codes', 'shared_code') }} as codes
from {{ basket_sql._dialect('unnested_or_null', baskets, 'codes', 'code') }} as lines
left join {{ shared_codes }} as shared_codes using (code)
where grp in {{ groups }}
group by basket, grp
{%- endmacro %}


{# One row per itemset of the searches whose items a group sells, in that group's codes from the rarest. #}
{% macro _recoded_itemsets(searches, group_items) -%}
with named as (
  {%- for found in searches %}
  select members.id, length, item
  from {{ basket_sql._dialect('unnested', found.itemsets, 'codes', 'code') }} as members
  join {{ found.frequent }} as items using (code)
  {{ 'union distinct' if not loop.last }}
  {%- endfor %}
)

select id, length, {{ basket_sql._dialect('collect_where', 'code', '-code', 'true') }} as codes
from named
join {{ group_items }} as items using (item)
group by id, length
having count(*) = length
{%- endmacro %}


{# One row per rule, with its counts in a group. That of a side is null if the side is absent there. #}
{% macro _recounted_rules(rules, stratum_counts) -%}
with counts as (select id, cast(sum(baskets) as bigint) as baskets from {{ stratum_counts }} group by id)

select
  rules.id, antecedent_id, consequent_id,
  coalesce(itemsets.baskets, 0) as baskets,
  antecedents.baskets as antecedent_baskets,
  consequents.baskets as consequent_baskets,
  (select max(baskets) from counts) as total
from {{ rules }} as rules
left join counts as itemsets on itemsets.id = rules.id
left join counts as antecedents on antecedents.id = antecedent_id
left join counts as consequents on consequents.id = consequent_id
{%- endmacro %}


{# One row per rule, with its figures in the later group. #}
{% macro _checked_rules(rules, later_rules, later_trials) -%}
with weakest as (
  select id, consequent_id, min(evidence) as weakest_evidence from {{ later_trials }} group by id, consequent_id
)

select
  rules.*,
  later.baskets as later_baskets,
  later.confidence as later_confidence,
  later.lift as later_lift,
  later.adjusted_lift as later_adjusted_lift,
  coalesce({{ basket_sql._p_value('weakest_evidence') }} <= 0.05, false) as holds
from {{ rules }} as rules
join {{ basket_sql._measured(later_rules) }} as later using (id, consequent_id)
left join weakest using (id, consequent_id)
{%- endmacro %}


{# One row per rule of either group, with its figures in both. `sales_z` compares the right side alone. #}
{% macro _compared_rules(first_rules, second_rules, first_sides, second_sides) -%}
with sides as (
  select id, items from {{ first_sides }}
  union all
  select id, items from {{ second_sides }} as sides
  where not exists (select 1 from {{ first_sides }} as known where known.id = sides.id)
)

select
  one.id, one.consequent_id, antecedents.items as antecedent, consequents.items as consequent,
  one.baskets as first_baskets, two.baskets as second_baskets,
  one.with_left as first_trials, two.with_left as second_trials,
  one.confidence as first_confidence, two.confidence as second_confidence,
  one.lift as first_lift, two.lift as second_lift,
  one.adjusted_lift as first_adjusted_lift, two.adjusted_lift as second_adjusted_lift,
  one.confidence - two.confidence as difference,
  {{ basket_sql._two_sample_z('one.together', 'one.with_left', 'two.together', 'two.with_left') }} as z,
  {{ basket_sql._two_sample_z('coalesce(one.with_right, 0)', 'one.total', 'coalesce(two.with_right, 0)', 'two.total') }} as sales_z
from {{ basket_sql._measured(first_rules) }} as one
join {{ basket_sql._measured(second_rules) }} as two on two.id = one.id and two.consequent_id = one.consequent_id
join sides as antecedents on antecedents.id = one.antecedent_id
join sides as consequents on consequents.id = one.consequent_id
{%- endmacro %}


{% macro _two_sample_z(hits_1, n1, hits_2, n2) -%}
{%- set p = '((%s + %s) / (%s + %s))' % (hits_1, hits_2, n1, n2) -%}
case when {{ hits_1 }} * {{ n2 }} = {{ hits_2 }} * {{ n1 }} then 0 else
    ({{ hits_1 }} / {{ n1 }} - {{ hits_2 }} / {{ n2 }}) / sqrt({{ p }} * (1 - {{ p }}) * ({{ n1 }} + {{ n2 }}) / {{ n1 }} / {{ n2 }})
  end
{%- endmacro %}
