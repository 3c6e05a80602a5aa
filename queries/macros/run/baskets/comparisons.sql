{# The steps of check and compare. baskets/comparisons.sql holds the formulas. #}

{% macro _check_table(plan, encoded, settings) %}
  {% set first, second = basket_sql._two_groups(plan, encoded, settings) %}
  {% set rules, sides = basket_sql._mine_and_recount(plan, first, second, settings) %}
  {% do return(basket_sql._shown_rules(plan, first, rules, sides, settings, [
    'other_baskets as later_baskets', 'other_confidence as later_confidence', 'other_lift as later_lift', 'holds'
  ])) %}
{% endmacro %}


{% macro _compare_table(plan, encoded, settings) %}
  {% set lean = basket_sql._without_unused_details(encoded, settings) %}
  {% set first, second = basket_sql._two_groups(plan, lean, settings) %}
  {% set uncut = dict(settings, top_k=none) %}
  {% set first_rules, first_sides = basket_sql._mine_and_recount(plan, first, second, uncut) %}
  {% set second_rules, second_sides = basket_sql._mine_and_recount(plan, second, first, uncut) %}
  {% set compared = '(%s)' % basket_sql._compared_rules(first_rules, first_sides, second_rules, second_sides) %}
  {% set order = 'abs(z) desc nulls last, first_baskets + second_baskets desc, id, consequent_id' %}
  {% set top = basket_sql._top_rows(compared, order, settings.top_k, first) %}
  {% set rows = basket_sql._step(plan, 'compared_rules', top) %}
  {% set columns = 'antecedent, consequent, first_baskets, second_baskets, first_confidence, second_confidence,
  first_lift, second_lift, difference, z' %}
  {% do return(basket_sql._shown_table(first, rows, columns, order)) %}
{% endmacro %}


{# The two groups that `settings.groups` names, or the only two with a label. Each is encoded baskets. #}
{% macro _two_groups(plan, encoded, settings) %}
  {% if not encoded.groups %}
    {% do basket_sql._refuse(
      "This needs two groups of baskets. Set by= to a column such as the store, or to a date column with
      period='2026-04-01'."
    ) %}
  {% endif %}
  {% set count = '(select count(label) from %s)' % encoded.groups %}
  {% set fail = basket_sql._dialect('fail', "'There are ' || %s || ' groups. Name two in groups='" % count) %}
  {% set groups = [] %}
  {% for name in settings.groups or [1, 2] %}
    {% set condition = 'case when %s = 2 then grp = %d else %s end' % (count, name, fail)
      if not settings.groups
      else 'label is null' if name is none
      else basket_sql._item_is_among([name], 'label') %}
    {% set in_group = 'grp in (select grp from %s where %s)' % (encoded.groups, condition) %}
    {# Items take group 0, so that ids agree across groups. #}
    {% set items = 'select code, item, 0 as grp, baskets, pairings, total from ' ~ encoded.item_counts %}
    {% do groups.append(dict(
      encoded,
      baskets=basket_sql._step(plan, 'group_baskets', 'select * from %s where %s' % (encoded.baskets, in_group)),
      item_counts=basket_sql._step(plan, 'group_items', '%s as items where items.%s' % (items, in_group)),
      groups=none
    )) %}
  {% endfor %}
  {% do return(groups) %}
{% endmacro %}


{# Mine `own`. Returns two steps: its rules, with their figures in `other`, and their sides. #}
{% macro _mine_and_recount(plan, own, other, settings) %}
  {% set found, rules = basket_sql._mine_rules(plan, own, settings) %}
  {% set recoded = basket_sql._recoded_itemsets(found.itemsets, found.frequent, other.item_counts) %}
  {% set recoded = basket_sql._step(plan, 'recoded_itemsets', recoded) %}
  {% set counted = basket_sql._count_itemsets(plan, other, recoded, found.longest, settings) %}
  {% set recounted = basket_sql._recounted_rules(rules, counted.itemsets, other.baskets) %}
  {% set recounted = basket_sql._step(plan, 'recounted_rules', recounted) %}
  {% do return([recounted, basket_sql._rule_sides(plan, own, found, rules)]) %}
{% endmacro %}
