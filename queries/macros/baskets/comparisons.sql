{# Rules found in one group of baskets and counted again in another. #}

{# A row is a rule of the first group, with its figures in the second. #}
{% macro _check_table(plan, encoded, settings) %}
  {% set first, second = basket_sql._two_groups(plan, encoded, settings) %}
  {% set found, rules = basket_sql._recount_rules(plan, first, second, settings) %}
  {% set columns = basket_sql._shown_measures(first, settings) + [
    'other_baskets as later_baskets', 'other_confidence as later_confidence', 'other_lift as later_lift',
    'coalesce(other_lift_low > 1, false) as holds',
  ] %}
  {% set sides = basket_sql._rule_sides(plan, first, found, rules) %}
  {% set select = basket_sql._shown_rules(plan, first, rules, columns, basket_sql._rule_order(settings), sides) %}
  {% do return({'select': select, 'rows': rules}) %}
{% endmacro %}


{# A row is a rule of either group. `z` is the pooled two-sample score of its two confidences. #}
{% macro _compare_table(plan, encoded, settings) %}
  {% set groups = basket_sql._two_groups(plan, encoded, settings) %}
  {% set selects, earlier = [], [] %}
  {% for own, other in [('first', 'second'), ('second', 'first')] %}
    {% set group = groups[loop.index0] %}
    {% set found, rules = basket_sql._recount_rules(
      plan, basket_sql._without_unused_details(group, settings), groups[1 - loop.index0], dict(settings, top_k=none)
    ) %}
    {% set named = basket_sql._shown_rules(plan, group, rules, [
      'rules.id', 'consequent_id',
      'baskets as %s_baskets' % own, 'antecedent_baskets as %s_trials' % own,
      'confidence as %s_confidence' % own, 'lift as %s_lift' % own,
      'other_baskets as %s_baskets' % other, 'other_antecedent_baskets as %s_trials' % other,
      'other_confidence as %s_confidence' % other, 'other_lift as %s_lift' % other,
    ], none, basket_sql._rule_sides(plan, group, found, rules)) %}
    {% set select -%}
  select
    id, consequent_id, antecedent, consequent, first_baskets, second_baskets, first_trials, second_trials,
    first_confidence, second_confidence, first_lift, second_lift
  from ({{ named }}) as named
      {%- for known in earlier %}
  where not exists (select 1 from {{ known }} as known where known.id = named.id and known.consequent_id = named.consequent_id)
      {%- endfor %}
    {%- endset %}
    {% do selects.append(select) %}
    {% do earlier.append(rules) %}
  {% endfor %}

  {% set order = 'abs(z) desc nulls last, first_baskets + second_baskets desc, id, consequent_id' %}
  {% set scored -%}
with rules as (
{{ selects | join('\n  union all\n') }}
),

pooled as (
  select *, {{ basket_sql._double('first_baskets + second_baskets') }} / (first_trials + second_trials) as share from rules
),

scored as (
  select
    *,
    first_confidence - second_confidence as difference,
    case when first_confidence = second_confidence then 0 else (first_confidence - second_confidence)
      / sqrt(share * (1 - share) * (first_trials + second_trials) / nullif(first_trials * second_trials, 0))
    end as z
  from pooled
)

select * from scored{{ ' order by %s limit %d' % (order, settings.top_k) if settings.top_k }}
  {%- endset %}
  {% set scored = basket_sql._step(plan, 'compared_rules', scored) %}
  {% set select -%}
select
  antecedent, consequent, first_baskets, second_baskets, first_confidence, second_confidence,
  first_lift, second_lift, difference, z
from {{ scored }}
order by {{ order }}
  {%- endset %}
  {% do return({'select': select, 'rows': scored}) %}
{% endmacro %}


{# The two groups that `settings.groups` names, or the only two with a label. #}
{% macro _two_groups(plan, encoded, settings) %}
  {% if not encoded.groups %}
    {% do exceptions.raise_compiler_error(
      "This needs two groups of baskets. Set by= to a column such as the store, or to a date column with period='2026-04-01'."
    ) %}
  {% endif %}
  {% set conditions = [] %}
  {% for name in settings.groups %}
    {% do conditions.append('label is null' if name is none else basket_sql._as_text('label') ~ ' = ' ~ basket_sql._literal(basket_sql._spelling(name))) %}
  {% else %}
    {% set count = '(select count(label) from %s)' % encoded.groups %}
    {% set refusal = basket_sql._dialect('fail', "'There are ' || " ~ count ~ " || ' groups. Name two in groups='") %}
    {% for number in [1, 2] %}
      {% do conditions.append('case when %s = 2 then grp = %d else %s end' % (count, number, refusal)) %}
    {% endfor %}
  {% endfor %}
  {% do return([basket_sql._one_group(plan, encoded, conditions[0]), basket_sql._one_group(plan, encoded, conditions[1])]) %}
{% endmacro %}


{# Mine `own`. Returns what the search found, and a step of the rules with their figures in `other`. #}
{% macro _recount_rules(plan, own, other, settings) %}
  {% set found, rules = basket_sql._mine_rules(plan, own, settings) %}
  {% set recoded -%}
select members.id, length, {{ basket_sql._dialect('collect_codes', 'others.code') }} as codes
from (select id, length, {{ basket_sql._dialect('each', 'codes') }} as code from {{ found.itemsets }}) as members
join {{ found.frequent }} as items using (code)
join {{ other.item_counts }} as others using (item)
group by members.id, length
having count(*) = length
  {%- endset %}
  {% set counted = basket_sql._count_itemsets(plan, other, basket_sql._step(plan, 'recoded_itemsets', recoded), found.longest, settings) %}

  {% set select -%}
with counts as (
  select
    rules.id,
    consequent_id,
    coalesce(itemsets.baskets, 0) as baskets,
    antecedents.baskets as antecedent_baskets,
    consequents.baskets as consequent_baskets,
    (select nullif(count(*), 0) from {{ other.baskets }}) as total
  from {{ rules }} as rules
  left join {{ counted.itemsets }} as itemsets on itemsets.id = rules.id
  left join {{ counted.itemsets }} as antecedents on antecedents.id = antecedent_id
  left join {{ counted.itemsets }} as consequents on consequents.id = consequent_id
),

figures as (
  select
    id,
    consequent_id,
    baskets as other_baskets,
    coalesce(antecedent_baskets, 0) as other_antecedent_baskets,
    confidence as other_confidence,
    lift as other_lift,
    lift_low as other_lift_low
  from {{ basket_sql._measured('counts', ['lift_low']) }} as measured
)

select * from {{ rules }} as rules join figures using (id, consequent_id)
  {%- endset %}
  {% do return([found, basket_sql._step(plan, 'recounted_rules', select)]) %}
{% endmacro %}
