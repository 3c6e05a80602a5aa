{#
  A rule is more general than another if it has the same consequent and a proper subset of the
  antecedent. `improvement` is a rule's confidence less that of the best more general one among
  `rules`, and a rule is redundant unless it is above 0 (Bayardo, Agrawal and Gunopulos).

  Adds a step of the rules with their improvement, the redundant ones only if `keep_redundant`.
#}
{% macro _judge_redundancy(plan, found, rules, keep_redundant) %}
  {% set own = 'select id, consequent_id, confidence as best from %s as measured' % basket_sql._measured(rules) %}
  {% set levels = [] %}
  {% for length in range(3, [found.longest, 3] | max + 1) %}
    {% set shorter = own ~ (' union all select * from ' ~ levels[-1] if levels else '') %}
    {% do levels.append(basket_sql._step(plan, 'best_general_%d' % length, basket_sql._best_general(found, shorter, length))) %}
  {% endfor %}

  {% set select -%}
with judged as (
  select rules.*, own.best - coalesce(general.best, 0) as improvement
  from {{ rules }} as rules
  join ({{ own }}) as own using (id, consequent_id)
  left join (select * from {{ levels | join(' union all select * from ') }}) as general using (id, consequent_id)
)

select * from judged{{ ' where improvement > 0' if not keep_redundant }}
  {%- endset %}
  {% set judged = basket_sql._step(plan, 'judged_rules', select) %}
  {% do basket_sql._release(plan, levels) %}
  {% do return(judged) %}
{% endmacro %}


{# A row is an itemset and a consequent, with the best confidence that its subsets hand up. #}
{% macro _best_general(found, shorter, length) -%}
with subsets as (
  select members.id, {{ basket_sql._dialect('exclusive_or', 'members.id', 'items.id') }} as subset_id
  from (select id, {{ basket_sql._dialect('each', 'codes') }} as code from {{ found.itemsets }} where length = {{ length }}) as members
  join {{ found.frequent }} as items using (code)
)

select subsets.id, consequent_id, max(best) as best
from subsets
join ({{ shorter }}) as shorter on shorter.id = subset_id
group by subsets.id, consequent_id
{%- endmacro %}


{#
  Add a step of rules with `weakest_item_z`. Each item on the left is tested against the consequent
  among the baskets that hold the rest of the left side, and the lowest score is the rule's.
#}
{% macro _add_weakest_item(plan, encoded, found, rules, settings) %}
  {% set counted = basket_sql._look_up_step(plan, found.itemsets, 'id, baskets') %}
  {% set select -%}
with members as (
  select id as antecedent_id, {{ basket_sql._dialect('each', 'codes') }} as code
  from {{ found.itemsets }}
  where length > 1 and id in (select antecedent_id from {{ rules }})
),

counts as (
  select rules.id, consequent_id, rules.baskets, antecedent_baskets, others.baskets as consequent_baskets, rest.baskets as total
  from {{ rules }} as rules
  join members using (antecedent_id)
  join {{ found.frequent }} as items using (code)
  join {{ counted }} as others on others.id = {{ basket_sql._dialect('exclusive_or', 'rules.id', 'items.id') }}
  join {{ counted }} as rest on rest.id = {{ basket_sql._dialect('exclusive_or', 'antecedent_id', 'items.id') }}
),

weakest as (
  select id, consequent_id, min(coalesce(z_score, 0)) as weakest_item_z
  from {{ basket_sql._measured('counts', ['z_score']) }} as measured
  group by id, consequent_id
)

select * from {{ rules }} as rules left join weakest using (id, consequent_id)
  {%- endset %}
  {% do return(basket_sql._step(plan, 'weighed_rules', select)) %}
{% endmacro %}
