{# The tables that dbt models call. baskets.yml documents them. #}

{% macro itemsets(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_itemsets(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_itemsets(plan, source, basket, item) %}
  {% set encoded, settings = basket_sql._open_baskets(plan, source, basket, item, kwargs) %}
  {% do return(basket_sql._itemsets_table(plan, encoded, settings).select) %}
{% endmacro %}


{% macro rules(source, basket, item) %}
  {% set plan = basket_sql._new_plan() %}
  {% do return(basket_sql._chain(plan, basket_sql._plan_rules(plan, source, basket, item, **kwargs))) %}
{% endmacro %}

{% macro _plan_rules(plan, source, basket, item) %}
  {% set encoded, settings = basket_sql._open_baskets(plan, source, basket, item, kwargs) %}
  {% do return(basket_sql._rules_table(plan, encoded, settings).select) %}
{% endmacro %}


{# Check a macro's options and encode its source. Returns the encoded baskets and the settings. #}
{% macro _open_baskets(plan, source, basket, item, options) %}
  {% set reading, rest = {}, {} %}
  {% for name, value in options.items() %}
    {% set is_reading = name in ['quantity', 'ignore', 'sep', 'where', 'lists', 'fold_case'] %}
    {% do (reading if is_reading else rest).update({name: value}) %}
  {% endfor %}
  {% set settings = basket_sql._basket_settings(rest) %}
  {% set lines = basket_sql._basket_lines(source, basket, item, **reading) %}
  {% do return([basket_sql._encode_baskets(plan, lines), settings]) %}
{% endmacro %}
