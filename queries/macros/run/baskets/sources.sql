{# How a public macro gets from its arguments to encoded baskets. Python has its own reader. #}

{#
  Check a macro's arguments and encode its source. Returns the plan, the encoded baskets and the
  settings. `reading` holds the options about the source, and `options` those about the table.
#}
{% macro _open_baskets(table, source, reading, options, unknown) %}
  {% for name in unknown %}
    {% set names = (reading | list + options | list) | sort | join(', ') %}
    {% do basket_sql._refuse('There is no option %s. Choose from %s.' % (name, names)) %}
  {% endfor %}
  {% set basket, item = reading.basket, reading.item %}
  {% if basket is undefined or not (item is defined and item or item is false and basket and reading.attributes) %}
    {% do basket_sql._refuse(
      "Name the columns, as in basket='order_id', item='product'. For attributes= alone, set item=False."
    ) %}
  {% endif %}

  {% set plan, details = basket_sql._new_plan(), basket_sql._details_in(reading) %}
  {% set quantity = basket_sql._quantity_column(plan, source, basket, item or none, 'quantity', reading.quantity) %}
  {% set lines = basket_sql._basket_lines(
    source, basket, item or none, quantity, ignore=reading.ignore, sep=reading.sep, where=reading.where,
    order_fields=reading.order_fields, lists=reading.lists, fold_case=reading.fold_case,
    carry=basket_sql._carried_columns(details), keep_empty=not item
  ) %}
  {% set doubts = basket_sql._order_field_doubts(
    source, basket, item or none, reading.where, details.by, reading.order_fields
  ) %}
  {% set encoded = basket_sql._encode_with_details(plan, lines, details, doubts) %}
  {% do encoded.update(id_parts=basket_sql._as_list(basket) | length) %}
  {% do return([plan, encoded, basket_sql._basket_settings(options, table, encoded)]) %}
{% endmacro %}


{% macro _details_in(reading) %}
  {% set details, items = basket_sql._basket_details(reading), basket_sql._as_list(reading.item or none) %}
  {% do return(dict(details, product_id=details.product_id or items[:1] | join, has_items=items != [])) %}
{% endmacro %}


{# Recommendations for a table of carts, which is read as the source was. #}
{% macro _recommend_table(plan, encoded, settings, reading) %}
  {% set carts, basket, item = settings.carts, reading.basket, reading.item or none %}
  {% if carts is undefined %}
    {% do basket_sql._refuse('Name a table with the same columns as the source in carts=.') %}
  {% endif %}
  {% set details = dict(basket_sql._details_in(reading), customer=none, value=none) %}
  {% set quantity = settings.cart_quantity %}
  {% set quantity = false if quantity is none and reading.quantity is false else quantity %}
  {% set quantity = basket_sql._quantity_column(plan, carts, basket, item, 'cart_quantity', quantity) %}
  {% set lines = basket_sql._basket_lines(
    carts, basket, item, quantity, sep=reading.sep, lists=reading.lists,
    order_fields=reading.order_fields, carry=basket_sql._carried_columns(details), keep_empty=true
  ) %}
  {% set recommender = basket_sql._recommender(plan, encoded, settings) %}
  {% set carts = basket_sql._encode_carts(plan, encoded, lines, details) %}
  {% do return({'select': basket_sql._recommendations(plan, encoded, recommender, carts, settings.top_k)}) %}
{% endmacro %}
