{# The steps of preview. baskets/preview.sql holds the formula. #}
{% macro _preview_table(plan, encoded, settings) %}
  {% set lowest = dict(settings, min_support=settings.supports | min, max_len=2) %}
  {% set found = basket_sql._focused_search(plan, encoded, lowest) %}
  {% set counts = basket_sql._support_preview(found.itemsets, encoded.item_counts, settings) %}
  {% set columns = 'min_support, min_count, items, pairs' %}
  {% set rows = basket_sql._step(plan, 'preview', counts) %}
  {% do return(basket_sql._shown_table(encoded, rows, columns, 'min_support desc')) %}
{% endmacro %}
