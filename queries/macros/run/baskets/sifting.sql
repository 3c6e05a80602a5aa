{#
  Narrow a step of rules as the settings ask, and add the columns that need more than a rule's own
  counts. Returns the last step. A setting that is not used adds nothing.
#}
{% macro _sift_rules(plan, encoded, found, rules, settings) %}
  {% set shown = basket_sql._shown_measures(encoded, settings) %}
  {% set steps = [rules] %}

  {# First, because a rule that a side constraint hides still makes others redundant. #}
  {% if not settings.redundant or 'improvement' in shown %}
    {% do steps.append(basket_sql._judge_redundancy(plan, found, rules, settings.redundant)) %}
  {% endif %}

  {% set conditions = basket_sql._side_conditions(encoded, found, settings) %}
  {% if conditions %}
    {% set allowed = 'select * from %s as candidates\nwhere %s' % (steps[-1], conditions | join('\n  and ')) %}
    {% do steps.append(basket_sql._step(plan, 'allowed_rules', allowed)) %}
  {% endif %}

  {% if settings.significance %}
    {% do steps.append(basket_sql._significant_rules(plan, encoded, found, steps[-1], settings)) %}
  {% endif %}

  {# Costly columns wait for the top_k cut, unless the cut depends on them. #}
  {% set costly = [
    (basket_sql._add_fisher_p, [] if settings.significance else ['fisher_p']),
    (basket_sql._add_weakest_item, ['weakest_item_z']),
    (basket_sql._add_shoppers, ['customers', 'top_customer_share', 'value', 'consequent_value']),
  ] %}
  {% set deciding = [settings.rank_by, 'customers' if settings.min_customers] %}
  {% for add, columns in costly if columns | select('in', deciding) | list %}
    {% do steps.append(add(plan, encoded, found, steps[-1], settings)) %}
  {% endfor %}
  {% do steps.extend(basket_sql._hide_short_and_mirrored(plan, found, steps[-1], settings)) %}
  {% if settings.top_k %}
    {% set measured = basket_sql._measured(steps[-1], [settings.rank_by]) %}
    {% set top = basket_sql._top_rows(measured, basket_sql._rule_order(settings), settings.top_k, encoded) %}
    {% set top = 'select rules.* from %s as rules\njoin (%s) as best using (id, consequent_id)' % (steps[-1], top) %}
    {% do steps.append(basket_sql._step(plan, 'top_rules', top)) %}
  {% endif %}
  {% for add, columns in costly if columns | select('in', shown) | list and not columns | select('in', deciding) | list %}
    {% do steps.append(add(plan, encoded, found, steps[-1], settings)) %}
  {% endfor %}

  {% do basket_sql._release(plan, steps[:-1]) %}
  {% do return(steps[-1]) %}
{% endmacro %}


{# Narrow a step of itemsets by require, exclude and top_k. Returns the last step. #}
{% macro _sift_itemsets(plan, encoded, found, itemsets, order, settings) %}
  {% set conditions = basket_sql._side_conditions(encoded, found, settings, of_rules=false) %}
  {% if not (conditions or settings.top_k) %}
    {% do return(itemsets) %}
  {% endif %}
  {% set allowed -%}
select candidates.*, grp
from {{ itemsets }} as candidates
join (select code, grp from {{ found.frequent }}) as items on items.code = {{ basket_sql._dialect('element', 'codes', 1) }}
where {{ conditions | join('\n  and ') or 'true' }}
  {%- endset %}
  {% set kept = basket_sql._top_rows('(%s)' % allowed, order, settings.top_k, encoded) if settings.top_k else allowed %}
  {% do return(basket_sql._step(plan, 'allowed_itemsets', 'select id, length, codes, baskets from (%s) as kept' % kept)) %}
{% endmacro %}


{# The names of the measures in the rules table. #}
{% macro _shown_measures(encoded, settings) %}
  {% set names = basket_sql._rule_measures() | list + settings.measures + [settings.rank_by] %}
  {% do names.extend(['fisher_p'] if settings.significance else []) %}
  {% do names.extend(['customers', 'top_customer_share'] if encoded.customers else []) %}
  {% do names.extend(['value', 'consequent_value'] if encoded.line_values else []) %}
  {% do return(names | reject('eq', 'baskets') | unique | list) %}
{% endmacro %}


{% macro _best_first(measure) %}
  {% do return('asc' if measure in ['fisher_p', 'imbalance', 'top_customer_share'] else 'desc') %}
{% endmacro %}


{# Sort keys that put the best rule first, with ties in a fixed order. Short keys sort faster. #}
{% macro _rule_order(settings) %}
  {% set direction = basket_sql._best_first(settings.rank_by) %}
  {% do return(
    '%s %s nulls last, cast(least(baskets, 2000000000) as integer) desc, antecedent_id - consequent_id'
    % (settings.rank_by, direction)
  ) %}
{% endmacro %}


{# The first rows of a relation in some order, for each group if the baskets have groups. #}
{% macro _top_rows(relation, order, rows, encoded) -%}
{%- if encoded.groups -%}
select * from (
  select *, row_number() over (partition by grp order by {{ order }}) as place from {{ relation }} as candidates
) as ranked
where place <= {{ rows }}
{%- else -%}
select * from {{ relation }} as candidates order by {{ order }} limit {{ rows }}
{%- endif -%}
{%- endmacro %}


{# The encoded baskets without the customers and values that no setting selects rules by. #}
{% macro _without_unused_details(encoded, settings) %}
  {% set lean = dict(encoded) %}
  {% if not (settings.min_customers or settings.rank_by in ['customers', 'top_customer_share']) %}
    {% do lean.update(customers=none) %}
  {% endif %}
  {% if settings.rank_by not in ['value', 'consequent_value'] %}
    {% do lean.update(line_values=none) %}
  {% endif %}
  {% do return(lean) %}
{% endmacro %}
