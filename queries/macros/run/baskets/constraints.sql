{# How the items that users name steer the search. baskets/constraints.sql holds the formulas. #}

{# A condition: a column is one of these items. Users name items as the results show them. #}
{% macro _item_is_among(items, column='item') %}
  {% set names = [] %}
  {% for item in items %}
    {% do names.append(basket_sql._literal(basket_sql._spelling(item))) %}
  {% endfor %}
  {% do return('%s in (%s)' % (basket_sql._as_text(column), names | join(', ')) if names else 'false') %}
{% endmacro %}


{# A value as _as_text spells it. #}
{% macro _spelling(value) %}
  {% set text = basket_sql._given_id_text(value) if value is float else value | string %}
  {% do return(text | lower if value is boolean else text) %}
{% endmacro %}


{# The constraints that the settings ask for. A `side` is the column with the id of that itemset. #}
{% macro _constraints(settings, attributes=none) %}
  {% set constraints = [] %}
  {% for suffix, side in {'': 'id', '_antecedent': 'antecedent_id', '_consequent': 'consequent_id'}.items() %}
    {% for verb in ['require', 'exclude'] if settings[verb ~ suffix] %}
      {% set is_named = basket_sql._item_is_among(settings[verb ~ suffix]) %}
      {% do constraints.append({'side': side, 'is_required': verb == 'require', 'is_named': is_named}) %}
    {% endfor %}
  {% endfor %}
  {# An attribute is a consequent only on request. #}
  {% if attributes %}
    {% set is_asked = basket_sql._item_is_among(settings.require_consequent) %}
    {% set is_named = 'item in (select item from %s) and not %s' % (attributes, is_asked) %}
    {% do constraints.append({'side': 'consequent_id', 'is_required': false, 'is_named': is_named}) %}
  {% endif %}
  {% do return(constraints) %}
{% endmacro %}


{#
  As _search_itemsets, but free to leave out what the constraints rule out. Every subset of an
  itemset that it finds is found too, and all counts are of all baskets.
#}
{% macro _focused_search(plan, encoded, settings) %}
  {% set searched = dict(encoded) %}
  {# An excluded item can still keep a set from being closed or maximal. #}
  {% if settings.exclude and settings.kind == 'all' %}
    {% set is_excluded = basket_sql._item_is_among(settings.exclude) %}
    {% set others = 'select * from %s where not %s' % (encoded.item_counts, is_excluded) %}
    {% do searched.update(item_counts=basket_sql._step(plan, 'allowed_items', others)) %}
  {% endif %}
  {% set apart = encoded.ancestors
    and basket_sql._step(plan, 'related_pairs', basket_sql._related_pairs(encoded)) %}

  {% set required = settings.require_consequent or settings.require_antecedent or settings.require %}
  {% set is_required = basket_sql._item_is_among(required) %}
  {% set lines = 'select coalesce(sum(baskets), 0) from %s where %s' % (encoded.item_counts, is_required) %}
  {% set lines = required and basket_sql._fetch(plan, lines) %}
  {# For an item in a third of the baskets, one search of all costs less than the two below. #}
  {% if not required or (lines and 3 * lines[0][0] > basket_sql._row_count(plan, encoded.baskets)) %}
    {% do return(basket_sql._search_itemsets(plan, searched, settings, apart=apart)) %}
  {% endif %}

  {# A set with a required item has all its baskets among these. Its subsets have more. #}
  {% set holders = basket_sql._baskets_with(encoded.baskets, encoded.item_counts, is_required) %}
  {% set holders = basket_sql._some_baskets(plan, searched, holders, keep_total=true) %}
  {% set near = basket_sql._search_itemsets(plan, holders, settings, apart=apart) %}
  {% do return(basket_sql._count_itemsets(plan, searched, near.itemsets, near.longest, settings)) %}
{% endmacro %}
