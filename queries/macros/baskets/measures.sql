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


{# The measures given on request, from the same counts. A ratio of 0 to 0 is null. #}
{% macro _further_measures() %}
  {% set both = basket_sql._double('baskets') %}
  {% set left = basket_sql._double('antecedent_baskets') %}
  {% set right = basket_sql._double('consequent_baskets') %}
  {% set either = '(antecedent_baskets + consequent_baskets - baskets)' %}
  {% set excess = basket_sql._double('baskets * total - antecedent_baskets * consequent_baskets') %}
  {% set spread = 'nullif(%s * consequent_baskets * (total - antecedent_baskets) * (total - consequent_baskets), 0)' % left %}
  {% set agreeing = '%s * (total - %s)' % (both, either) %}
  {% set differing = '(antecedent_baskets - baskets) * (consequent_baskets - baskets)' %}
  {% set odds_ratio -%}
    case
      when {{ differing }} > 0 then {{ agreeing }} / ({{ differing }})
      when {{ agreeing }} > 0 then {{ basket_sql._infinity() }}
    end
  {%- endset %}
  {% do return({
    'confidence_low': basket_sql._wilson_bound('baskets', 'antecedent_baskets', '-'),
    'confidence_high': basket_sql._wilson_bound('baskets', 'antecedent_baskets', '+'),
    'lift_low': basket_sql._lift_bound('-'),
    'lift_high': basket_sql._lift_bound('+'),
    'jaccard': both ~ ' / ' ~ either,
    'cosine': '%s / sqrt(%s * consequent_baskets)' % (both, left),
    'kulczynski': '%s * (antecedent_baskets + consequent_baskets) / (2 * %s * consequent_baskets)' % (both, left),
    'certainty': '%s / nullif(%s * (total - consequent_baskets), 0)' % (excess, left),
    'imbalance': 'abs(%s - consequent_baskets) / %s' % (left, either),
    'odds_ratio': odds_ratio,
    'phi': '%s / sqrt(%s)' % (excess, spread),
    'chi_squared': '%s * %s * total / %s' % (excess, excess, spread),
    'zhang': '%s / nullif(greatest(%s * (total - antecedent_baskets), %s * (consequent_baskets - baskets)), 0)' % (excess, both, left),
    'fisher_p': 'fisher_p',
    'improvement': 'improvement',
    'weakest_item_z': 'weakest_item_z',
  }) %}
{% endmacro %}


{# A measure's formula. One without is a column that a step has added. #}
{% macro _measure(name) %}
  {% do return(basket_sql._rule_measures().get(name) or basket_sql._further_measures().get(name, name)) %}
{% endmacro %}


{# How far `baskets` is from what chance would give, in standard errors. #}
{% macro _z_score() -%}
  ({{ basket_sql._measure('phi') }}) * sqrt({{ basket_sql._double('total') }})
{%- endmacro %}


{# An end of Wilson's 95% interval for a share. `sign` is '-' or '+'. #}
{% macro _wilson_bound(hits, trials, sign) -%}
  {%- set z = basket_sql._double(1.959963984540054) -%}
  case when {{ hits }} = {{ 0 if sign == '-' else trials }} then {{ 0 if sign == '-' else 1 }} else
    ({{ hits }} + {{ z }} * ({{ z }} / 2 {{ sign }} sqrt({{ basket_sql._double(hits) }} * ({{ trials }} - {{ hits }}) / {{ trials }} + {{ z }} * {{ z }} / 4)))
    / ({{ trials }} + {{ z }} * {{ z }})
  end
{%- endmacro %}


{#
  An end of a 95% interval for lift. By the delta method, the variance of ln(lift) is that of
  ln(confidence) and a term for the consequent's support. The first part comes from Wilson's
  interval here, which stays wide for small counts and at confidence 1.
#}
{% macro _lift_bound(sign) -%}
  {%- set measures = basket_sql._rule_measures() -%}
  ({{ measures.lift }}) * exp({{ sign }}sqrt(
    power(ln(({{ basket_sql._wilson_bound('baskets', 'antecedent_baskets', sign) }}) / ({{ measures.confidence }})), 2)
    + 3.841458820694124 * greatest((2 * {{ measures.confidence }} - 1) / consequent_baskets - {{ basket_sql._double(1) }} / total, 0)
  ))
{%- endmacro %}
