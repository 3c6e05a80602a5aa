{# The steps of check and compare. baskets/comparisons.sql holds the formulas. #}

{% macro _check_table(plan, encoded, settings) %}
  {% set first, second = basket_sql._two_groups(plan, encoded, settings) %}
  {% set found, rules = basket_sql._mine_rules(plan, first, settings) %}
  {% set later = basket_sql._recount(plan, second, rules, [found]) %}
  {% set checked = basket_sql._checked_rules(rules, later.rules, later.trials) %}
  {% set checked = basket_sql._step(plan, 'checked_rules', checked) %}
  {% do return(basket_sql._shown_rules(plan, first, checked, basket_sql._rule_sides(plan, first, found, rules), settings, [
    'later_baskets', 'later_confidence', 'later_lift', 'later_adjusted_lift', 'holds'
  ])) %}
{% endmacro %}


{% macro _compare_table(plan, encoded, settings) %}
  {% set groups = basket_sql._two_groups(plan, basket_sql._without_unused_details(encoded, settings), settings) %}
  {% set searches, rules, sides = [], [], [] %}
  {% for group in groups %}
    {% set found, own = basket_sql._mine_rules(plan, group, dict(settings, top_k=none)) %}
    {% do searches.append(found) %}
    {% do rules.append('select id, antecedent_id, consequent_id from ' ~ own) %}
    {% do sides.append(basket_sql._rule_sides(plan, group, found, own)) %}
  {% endfor %}
  {% set either = basket_sql._step(plan, 'either_rules', rules | join('\nunion distinct\n')) %}
  {% set first = basket_sql._recount(plan, groups[0], either, searches) %}
  {% set second = basket_sql._recount(plan, groups[1], either, searches) %}
  {% set links = basket_sql._step(plan, 'link_changes', basket_sql._link_changes(first.trials, second.trials)) %}
  {% set compared = basket_sql._compared_rules(first.rules, second.rules, sides[0], sides[1]) %}
  {% set compared = basket_sql._step(plan, 'compared_rules', compared) %}

  {% set longest = searches | map(attribute='longest') | max %}
  {% set items = '(select distinct item, 0 as grp from %s)' % encoded.item_counts %}
  {% set corrections = '(\n%s\n)' % basket_sql._corrections(items, longest, settings.max_consequent or longest) %}
  {% set judged = basket_sql._with_change(compared, links, corrections, settings.significance or 0.05) %}
  {% set judged = '(%s)' % basket_sql._where(judged, [settings.significance and "change <> 'none'"]) %}
  {% set order = 'abs(z) desc nulls last, first_baskets + second_baskets desc, id, consequent_id' %}
  {% set rows = basket_sql._step(plan, 'judged_rules', basket_sql._top_rows(judged, order, settings.top_k, groups[0])) %}
  {% set columns = 'antecedent, consequent, first_baskets, second_baskets, first_confidence, second_confidence,
  first_lift, second_lift, difference, z, first_adjusted_lift, second_adjusted_lift, change' %}
  {% do return(basket_sql._shown_table(groups[0], rows, columns, order)) %}
{% endmacro %}


{#
  The two groups that `settings.groups` names, one group and all the others, or the only two with a
  label. Each is encoded baskets whose items are in group 0, so that ids agree across the two.
#}
{% macro _two_groups(plan, encoded, settings) %}
  {% if not encoded.groups %}
    {% do basket_sql._refuse(
      "This needs two groups of baskets. Set by= to a column such as the store, or to a date column with
      period='2026-04-01'."
    ) %}
  {% endif %}
  {% set count = '(select count(label) from %s)' % encoded.groups %}
  {% set fail = basket_sql._dialect('fail', "'There are ' || %s || ' groups. Name one or two in groups='" % count) %}
  {% set groups = [] %}
  {% for name in settings.groups or [1, 2] %}
    {% set condition = 'case when %s = 2 then grp = %d else %s end' % (count, name, fail)
      if not settings.groups
      else 'label is null' if name is none
      else basket_sql._item_is_among([name], 'label') %}
    {% set in_group = 'grp in (select grp from %s where %s)' % (encoded.groups, condition) %}
    {% set items = 'select code, item, 0 as grp, baskets, pairings, total from ' ~ encoded.item_counts %}
    {% do groups.append(dict(
      encoded,
      baskets=basket_sql._step(plan, 'group_baskets', 'select * from %s where %s' % (encoded.baskets, in_group)),
      item_counts=basket_sql._step(plan, 'group_items', '%s as items where items.%s' % (items, in_group)),
      groups=none
    )) %}
    {% do groups.append(basket_sql._other_groups(plan, encoded, condition)) if settings.groups | length == 1 %}
  {% endfor %}

  {% set faults -%}
    select 'One of the two groups has no baskets. Check groups= and by=.' as message
    from (select count(*) as baskets from {{ groups[0].baskets }} union all select count(*) from {{ groups[1].baskets }}) as sizes
    -- A source with no rows, as under dbt's --empty, gives an empty table.
    where baskets = 0 and exists (select 1 from {{ encoded.baskets }})
  {%- endset %}
  {% do return([basket_sql._guarded_baskets(plan, groups[0], faults), groups[1]]) %}
{% endmacro %}


{# All groups with a label but the one that meets a condition, encoded as one. #}
{% macro _other_groups(plan, encoded, condition) %}
  {% set others = '(select grp from %s where label is not null and not (%s))' % (encoded.groups, condition) %}
  {% set codes = 'select code, item, min(code) over (partition by item) as shared_code from %s where grp in %s' %}
  {% set codes = basket_sql._step(plan, 'shared_codes', codes % (encoded.item_counts, others)) %}
  {% set baskets = basket_sql._step(plan, 'group_baskets', basket_sql._pooled_baskets(encoded.baskets, codes, others)) %}
  {% set items = '(select code, item, 0 as grp, (select count(*) from %s) as total from %s where code = shared_code)' %}
  {% set counts = basket_sql._item_counts(baskets, items % (baskets, codes), keep_total=true) %}
  {% do return(dict(encoded, baskets=baskets, item_counts=basket_sql._step(plan, 'group_items', counts), groups=none)) %}
{% endmacro %}


{# Count rules that `searches` found in a group. Returns two steps: the `rules` there, and their `trials`. #}
{% macro _recount(plan, group, rules, searches) %}
  {% set itemsets = basket_sql._step(plan, 'recoded_itemsets', basket_sql._recoded_itemsets(searches, group.item_counts)) %}
  {% set found = basket_sql._as_found(plan, group, itemsets, searches | map(attribute='longest') | max) %}
  {% set wanted = '(select id from %s union all select antecedent_id from %s union all select consequent_id from %s)' %}
  {% set counts = basket_sql._count_by_stratum(plan, group, found, wanted % (rules, rules, rules)) %}
  {% set trials = basket_sql._test_items(plan, group, found, rules, counts) %}
  {% set recounted = '(\n%s\n)' % basket_sql._recounted_rules(rules, counts) %}
  {% set recounted = basket_sql._step(plan, 'recounted_rules', basket_sql._with_weakest_trial(recounted, trials)) %}
  {% do basket_sql._release(plan, [counts]) %}
  {% do return({'rules': recounted, 'trials': trials}) %}
{% endmacro %}
