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

  {% set has_required = settings.require and '%s or %s' % (
    basket_sql._item_is_among(settings.require), basket_sql._item_is_among(settings.require, 'substitute')
  ) %}
  {% set asked = '(%s)' % basket_sql._where('select * from ' ~ expected, [has_required]) %}
  {% set itemsets -%}
select id, 2 as length, {{ basket_sql._list(['substitute_code', 'code']) }} as codes from {{ asked }} as pairs
union all
select id, 1, {{ basket_sql._list(['code']) }}
from (
  select antecedent_id as id, code from {{ asked }} as pairs
  union distinct
  select consequent_id, substitute_code from {{ asked }} as pairs
) as items
  {%- endset %}
  {% set found = basket_sql._as_found(plan, encoded, basket_sql._step(plan, 'wanted_pairs', itemsets), 2) %}
  {% set counts = basket_sql._count_by_stratum(plan, encoded, found, asked) %}
  {% set trials = basket_sql._test_items(plan, encoded, found, asked, counts) %}

  {% set is_significant = settings.significance
    and 'adjusted_p * (select count(*) from %s) <= %s' % (expected, settings.significance) %}
  {% set scarce = basket_sql._where(basket_sql._scarce_pairs(expected, trials, settings), [is_significant]) %}
  {% set pairs = basket_sql._step(plan, 'scarce_pairs', scarce) %}
  {% if settings.top_k %}
    {% set top = basket_sql._top_rows(pairs, 'z, id', settings.top_k, encoded) %}
    {% set pairs = basket_sql._step(plan, 'top_pairs', top) %}
  {% endif %}
  {% set columns = 'item, substitute, baskets, expected, lift, z, adjusted_lift, adjusted_p' %}
  {% do return(basket_sql._shown_table(encoded, pairs, columns, 'z, id')) %}
{% endmacro %}
