{# The baskets that hold all of `settings['items']`. An id of several columns is a list of texts. #}
{% macro _containing_table(plan, encoded, settings) %}
  {% set names = [] %}
  {% for item in settings['items'] %}
    {% do names.append(basket_sql._spelling(item)) if basket_sql._spelling(item) not in names %}
  {% endfor %}
  {% set holders = basket_sql._step(plan, 'containing', basket_sql._baskets_containing(
    encoded.baskets, encoded.item_counts, basket_sql._item_is_among(names), names | length
  )) %}
  {% set parts = basket_sql._parts_of_id(encoded, 'basket_key') %}
  {% set order = [] %}
  {% for part in parts %}
    {% do order.append(basket_sql._dialect('any_type_order', part)) %}
  {% endfor %}
  {% set id = basket_sql._list(parts) if parts[1:] else parts[0] %}
  {% do return(basket_sql._shown_table(encoded, holders, id ~ ' as basket, items', order | join(', '))) %}
{% endmacro %}


{# The id in a column or, if it was made of several, each of them as every engine spells it. #}
{% macro _parts_of_id(encoded, column) %}
  {% set parts = [] %}
  {% for place in range(1, encoded.id_parts + 1) if encoded.id_parts > 1 %}
    {% do parts.append(basket_sql._as_text(basket_sql._dialect('key_part', column, place))) %}
  {% endfor %}
  {% do return(parts or [column]) %}
{% endmacro %}
