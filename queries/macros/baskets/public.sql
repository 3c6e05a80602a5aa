{# The tables that dbt models call. baskets.yml documents them. #}

{% macro itemsets(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_itemsets(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_itemsets(plan, source, basket, item) %}
  {% set encoded, settings, _ = basket_sql._open_baskets(plan, source, basket, item, kwargs, 'itemsets') %}
  {% do return(basket_sql._itemsets_table(plan, encoded, settings).select) %}
{% endmacro %}


{% macro rules(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_rules(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_rules(plan, source, basket, item) %}
  {% set encoded, settings, _ = basket_sql._open_baskets(plan, source, basket, item, kwargs, 'rules') %}
  {% do return(basket_sql._rules_table(plan, encoded, settings).select) %}
{% endmacro %}


{% macro check(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_check(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_check(plan, source, basket, item) %}
  {% set encoded, settings, _ = basket_sql._open_baskets(plan, source, basket, item, kwargs, 'check') %}
  {% do return(basket_sql._check_table(plan, encoded, settings).select) %}
{% endmacro %}


{% macro compare(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_compare(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_compare(plan, source, basket, item) %}
  {% set encoded, settings, _ = basket_sql._open_baskets(plan, source, basket, item, kwargs, 'compare') %}
  {% do return(basket_sql._compare_table(plan, encoded, settings).select) %}
{% endmacro %}


{% macro substitutes(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_substitutes(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_substitutes(plan, source, basket, item) %}
  {% set encoded, settings, _ = basket_sql._open_baskets(plan, source, basket, item, kwargs, 'substitutes') %}
  {% do return(basket_sql._substitutes_table(plan, encoded, settings).select) %}
{% endmacro %}


{% macro preview(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_preview(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_preview(plan, source, basket, item) %}
  {% set encoded, settings, _ = basket_sql._open_baskets(plan, source, basket, item, kwargs, 'preview') %}
  {% do return(basket_sql._preview_table(plan, encoded, settings).select) %}
{% endmacro %}


{% macro evaluate(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_evaluate(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_evaluate(plan, source, basket, item) %}
  {% set encoded, settings, _ = basket_sql._open_baskets(plan, source, basket, item, kwargs, 'evaluate') %}
  {% do return(basket_sql._evaluate_table(plan, encoded, settings).select) %}
{% endmacro %}


{% macro recommend(source, basket, item, carts) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_recommend(plan, source, basket, item, carts, **kwargs))) %}
{% endmacro %}

{% macro _plan_recommend(plan, source, basket, item, carts, cart_quantity=none) %}
  {% set encoded, settings, details = basket_sql._open_baskets(plan, source, basket, item, kwargs, 'recommend') %}
  {% if carts is undefined %}
    {% do exceptions.raise_compiler_error('Name a table with the same columns as the source in carts=.') %}
  {% endif %}
  {% do details.update(customer=none, value=none) %}
  {% set quantity = false if cart_quantity is none and kwargs.get('quantity') is false else cart_quantity %}
  {% set quantity = basket_sql._quantity_column(plan, carts, basket, item, 'cart_quantity', quantity) %}
  {% set lines = basket_sql._basket_lines(
    carts, basket, item, quantity, sep=kwargs.get('sep'), lists=kwargs.get('lists'),
    order_fields=kwargs.get('order_fields'), carry=basket_sql._carried_columns(details), keep_empty=true
  ) %}
  {% set recommender = basket_sql._recommender(plan, encoded, settings) %}
  {% set carts = basket_sql._encode_carts(plan, encoded, lines, details) %}
  {% do return(basket_sql._recommendations(plan, encoded, recommender, carts, settings.top_k)) %}
{% endmacro %}


{# Check a macro's options and encode its source. Returns the encoded baskets, the settings and the details. #}
{% macro _open_baskets(plan, source, basket, item, options, table) %}
  {% if basket is undefined or not (item is defined and item or item is false and basket and options.get('attributes')) %}
    {% do exceptions.raise_compiler_error("Name the columns, as in basket='order_id', item='product'. For attributes= alone, set item=False.") %}
  {% endif %}
  {% set item = item or none %}
  {% set details = basket_sql._basket_details(options) %}
  {% set reading, rest = {'order_fields': none, 'keep_empty': not item}, {} %}
  {% for name, value in options.items() if name not in details %}
    {% set is_reading = name in ['quantity', 'ignore', 'sep', 'where', 'order_fields', 'lists', 'fold_case'] %}
    {% do (reading if is_reading else rest).update({name: value}) %}
  {% endfor %}
  {% do reading.update(quantity=basket_sql._quantity_column(plan, source, basket, item, 'quantity', reading.get('quantity'))) %}
  {% do details.update(product_id=details.product_id or basket_sql._as_list(item)[:1] | join, fold_case=reading.get('fold_case'), has_items=item is not none) %}
  {% set lines = basket_sql._basket_lines(source, basket, item, carry=basket_sql._carried_columns(details), **reading) %}
  {% set doubts = basket_sql._order_field_doubts(source, basket, item, reading.get('where'), details.by, reading.order_fields) %}
  {% set encoded = basket_sql._encode_with_details(plan, lines, details, doubts) %}
  {% do encoded.update(id_parts=basket_sql._as_list(basket) | length) %}
  {% do return([encoded, basket_sql._basket_settings(rest, table, encoded), details]) %}
{% endmacro %}
