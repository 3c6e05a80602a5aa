{# Items that a rule or itemset must hold, or must not. They never change N or a count. #}

{# A condition: the column `item` is one of these. Users name items as the results show them. #}
{% macro _item_is_among(items) %}
  {% set names = [] %}
  {% for item in items %}
    {% do names.append(basket_sql._literal(basket_sql._spelling(item))) %}
  {% endfor %}
  {% do return('%s in (%s)' % (basket_sql._as_text('item'), names | join(', ')) if names else 'false') %}
{% endmacro %}


{# A value as _as_text spells it. #}
{% macro _spelling(value) %}
  {% do return(value | string | lower if value is boolean else basket_sql._given_id_text(value) if value is float else value | string) %}
{% endmacro %}


{% macro _codes_of(encoded, items) -%}
select code from {{ encoded.item_counts }} where {{ basket_sql._item_is_among(items) }}
{%- endmacro %}


{# A condition: the itemset whose id is in `candidates.<column>` holds an item that meets a condition. #}
{% macro _holds_item(found, column, condition) -%}
exists (
    select 1 from (
      select id as holder, {{ basket_sql._dialect('each', 'codes') }} as code from {{ found.itemsets }}
    ) as members
    where holder = candidates.{{ column }} and code in (select code from {{ found.frequent }} where {{ condition }})
  )
{%- endmacro %}


{# The conditions that the settings put on a row of `candidates`, a rule or an itemset. #}
{% macro _side_conditions(encoded, found, settings, of_rules=true) %}
  {% set conditions = [] %}
  {% for side, column in {'': 'id', '_antecedent': 'antecedent_id', '_consequent': 'consequent_id'}.items() %}
    {% for verb, sense in {'require': '', 'exclude': 'not '}.items() if settings[verb ~ side] %}
      {% do conditions.append(sense ~ basket_sql._holds_item(found, column, basket_sql._item_is_among(settings[verb ~ side]))) %}
    {% endfor %}
  {% endfor %}
  {% if of_rules and encoded.attributes %}
    {% set unasked = 'item in (select item from %s) and not %s' % (encoded.attributes, basket_sql._item_is_among(settings.require_consequent)) %}
    {% do conditions.append('not ' ~ basket_sql._holds_item(found, 'consequent_id', unasked)) %}
  {% endif %}
  {% do return(conditions) %}
{% endmacro %}


{#
  As _search_itemsets, but free to leave out what the constraints rule out. Every subset of an
  itemset that it finds is found too, and all counts are of all baskets.
#}
{% macro _focused_search(plan, encoded, settings) %}
  {% set searched = dict(encoded) %}
  {# An excluded item can still keep a set from being closed or maximal. #}
  {% if settings.exclude and settings.kind == 'all' %}
    {% set others = 'select * from %s where not %s' % (encoded.item_counts, basket_sql._item_is_among(settings.exclude)) %}
    {% do searched.update(item_counts=basket_sql._step(plan, 'allowed_items', others)) %}
  {% endif %}
  {% set apart = basket_sql._step(plan, 'related_pairs', basket_sql._related_pairs(encoded)) if encoded.ancestors else none %}

  {% set required = settings.require_consequent or settings.require_antecedent or settings.require %}
  {# For an item in a third of the baskets, one search of all costs less than the two below. #}
  {% set share = basket_sql._fetch(plan, basket_sql._share_of_baskets(encoded, required)) if required else none %}
  {% if not required or (share and share[0][0] > 1 / 3) %}
    {% do return(basket_sql._search_itemsets(plan, searched, settings, apart=apart)) %}
  {% endif %}

  {# A set with a required item has all its baskets among these. Its subsets have more. #}
  {% set holders = basket_sql._some_baskets(plan, searched, basket_sql._baskets_with(encoded, required), same_total=true) %}
  {% set near = basket_sql._search_itemsets(plan, holders, settings, apart=apart) %}
  {% do return(basket_sql._count_itemsets(plan, searched, near.itemsets, near.longest, settings)) %}
{% endmacro %}


{# A row is a basket that holds one of these items. #}
{% macro _baskets_with(encoded, items) -%}
select * from {{ encoded.baskets }} as baskets
where exists (
  select 1 from (select basket, grp, {{ basket_sql._dialect('each', 'codes') }} as code from {{ encoded.baskets }}) as lines
  where lines.basket = baskets.basket and lines.grp = baskets.grp
    and code in ({{ basket_sql._codes_of(encoded, items) }})
)
{%- endmacro %}


{# One row: the sum of these items' supports. #}
{% macro _share_of_baskets(encoded, items) -%}
select coalesce({{ basket_sql._double('sum(baskets)') }} / nullif((select count(*) from {{ encoded.baskets }}), 0), 0)
from {{ encoded.item_counts }}
where {{ basket_sql._item_is_among(items) }}
{%- endmacro %}
