{#
  A rule's measures, from its four counts: baskets, antecedent_baskets, consequent_baskets and
  total. Each is one division of whole numbers, so that equal ratios give equal figures.
#}
{% macro _rule_measures() %}
  {% set both = basket_sql._double('baskets') %}
  {% set left = basket_sql._double('antecedent_baskets') %}
  {% set right = basket_sql._double('consequent_baskets') %}
  {% set total = basket_sql._double('total') %}
  {% set conviction -%}
    case
      when baskets < antecedent_baskets
        then {{ left }} * (total - consequent_baskets) / ({{ total }} * (antecedent_baskets - baskets))
      when consequent_baskets < total then {{ basket_sql._infinity() }}
    end
  {%- endset %}
  {% do return({
    'antecedent_support': left ~ ' / total',
    'consequent_support': right ~ ' / total',
    'support': both ~ ' / total',
    'confidence': both ~ ' / antecedent_baskets',
    'lift': both ~ ' * total / (' ~ left ~ ' * consequent_baskets)',
    'leverage': '(baskets * total - antecedent_baskets * consequent_baskets) / (' ~ total ~ ' * total)',
    'conviction': conviction,
  }) %}
{% endmacro %}
