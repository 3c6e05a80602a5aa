{# The steps of substitutes. baskets/substitutes.sql holds the formulas. #}
{% macro _substitutes_table(plan, encoded, settings) %}
  {% set can_look = basket_sql._row_count(plan, encoded.item_counts) is not none %}
  {% set limit = basket_sql._stop_after(settings.max_itemsets if can_look else none) %}
  {% set expected = basket_sql._expected_pairs(encoded, settings) ~ '\n' ~ limit %}
  {% set expected = basket_sql._step(plan, 'expected_pairs', expected) %}
  {% if can_look and basket_sql._row_count(plan, expected) > settings.max_itemsets %}
    {% do basket_sql._too_large(
      'More than %s pairs are expected in %s baskets. Raise min_expected, or max_itemsets if you want them all.'
      % (basket_sql._thousands(settings.max_itemsets), settings.min_expected)
    ) %}
  {% endif %}

  {# The search counts an itemset only if it is given the subsets too. #}
  {% set wanted -%}
select id, 2 as length, {{ basket_sql._list(['rarer_code', 'code']) }} as codes
from {{ expected }}
union all
select {{ basket_sql._item_id('grp', 'item') }}, 1, {{ basket_sql._list(['code']) }}
from {{ encoded.item_counts }}
where code in (select code from {{ expected }} union distinct select rarer_code from {{ expected }})
  {%- endset %}
  {% set wanted = basket_sql._step(plan, 'wanted_pairs', wanted) %}
  {% set roomy = dict(settings, max_itemsets=3 * settings.max_itemsets) %}
  {% set counted = basket_sql._count_itemsets(plan, encoded, wanted, 2, roomy).itemsets %}

  {% set scarce = basket_sql._scarce_pairs(expected, counted, encoded.item_counts, settings.max_lift) %}
  {% set has_required = settings.require and '%s or %s' % (
    basket_sql._item_is_among(settings.require), basket_sql._item_is_among(settings.require, 'substitute')
  ) %}
  {% set pairs = basket_sql._step(plan, 'scarce_pairs', basket_sql._where(scarce, [has_required])) %}
  {% if settings.significance %}
    {% set tests = '(%s)' % basket_sql._substitute_tests(pairs, expected) %}
    {% set passed = 'select * from %s where id in (select id from %s where fisher_p * tests <= %s)'
      % (pairs, basket_sql._add_fisher_p(plan, encoded, tests), settings.significance) %}
    {% set pairs = basket_sql._step(plan, 'significant_pairs', passed) %}
  {% endif %}
  {% if settings.top_k %}
    {% set top = basket_sql._top_rows(pairs, 'z, id', settings.top_k, encoded) %}
    {% set pairs = basket_sql._step(plan, 'top_pairs', top) %}
  {% endif %}
  {% set columns = 'item, substitute, baskets, expected, lift, z' %}
  {% do return(basket_sql._shown_table(encoded, pairs, columns, 'z, id')) %}
{% endmacro %}
