{#
  Add a step of the rules that pass a one-sided Fisher test, with Webb's layered critical values.
  Rules of length L get 1 / (L (L - 1)) of the significance level, which sums to 1 over all
  lengths. That part is shared among every test of that length that the items allow, frequent or
  not, and among the groups.
#}
{% macro _significant_rules(plan, encoded, found, rules, settings) %}
  {% set tested = basket_sql._add_fisher_p(plan, encoded, found, rules, settings) %}
  {% set select -%}
with catalogs as (
  select grp, {{ basket_sql._double('count(*)') }} as items, count(*) over () as catalogs
  from {{ encoded.item_counts }}
  group by grp
),

layers as (
  {%- for length in range(2, [found.longest, 2] | max + 1) %}
  select grp, {{ length }} as length, catalogs * {{ length * (length - 1) * basket_sql._tests_of_itemset(length, settings.max_consequent) }}
    {%- for taken in range(length) %} * (items - {{ taken }}) / {{ taken + 1 }}{% endfor %} as correction
  from catalogs
  {{- '\n  union all' if not loop.last }}
  {%- endfor %}
)

select tested.*
from {{ tested }} as tested
join {{ found.itemsets }} as itemsets on itemsets.id = tested.id
join layers on layers.grp = tested.grp and layers.length = itemsets.length
where fisher_p * correction <= {{ settings.significance }}
  {%- endset %}
  {% set significant = basket_sql._step(plan, 'significant_rules', select) %}
  {% do basket_sql._release(plan, [tested]) %}
  {% do return(significant) %}
{% endmacro %}


{# The ways to split an itemset into a rule. A rule and its reverse are one test. #}
{% macro _tests_of_itemset(length, max_consequent) %}
  {% set count = namespace(ways=1, tests=0) %}
  {% for size in range(1, [max_consequent or length, length // 2] | min + 1) %}
    {% set count.ways = count.ways * (length - size + 1) // size %}
    {% set count.tests = count.tests + (count.ways // 2 if 2 * size == length else count.ways) %}
  {% endfor %}
  {% do return(count.tests) %}
{% endmacro %}


{# Add a step of rules with `fisher_p`. Python supplies the test, as `encoded.fisher_test`. #}
{% macro _add_fisher_p(plan, encoded, found, rules, settings) %}
  {% if not encoded.fisher_test %}
    {% do exceptions.raise_compiler_error(
      "significance and fisher_p need Fisher's test, which SQL alone lacks. Use Python or the
      basket-sql command, or ask for measures=['lift_low'] and keep the rules where it is above 1."
    ) %}
  {% endif %}
  {% set counts = 'baskets, antecedent_baskets, consequent_baskets, total' %}
  {% set p_values = encoded.fisher_test(plan, 'select distinct %s from %s as rules' % (counts, rules)) %}
  {% set tested = basket_sql._step(plan, 'tested_rules', 'select * from %s as rules join %s as tests using (%s)' % (rules, p_values, counts)) %}
  {% do basket_sql._release(plan, [p_values]) %}
  {% do return(tested) %}
{% endmacro %}
