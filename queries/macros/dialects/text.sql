{# Users' names and values, written into SQL so that they stay text. #}

{% macro _quote(name) %}
  {% do return(adapter.dispatch('quote_name', 'basket_sql')(name | string)) %}
{% endmacro %}

{% macro default__quote_name(name) %}
  {% do return('"' ~ name.replace('"', '""') ~ '"') %}
{% endmacro %}

{% macro spark__quote_name(name) %}
  {% do return('`' ~ name.replace('`', '``') ~ '`') %}
{% endmacro %}


{% macro _literal(value) %}
  {% if value is none %}
    {% do return('null') %}
  {% elif value is boolean or value is number %}
    {% do return(value | string | lower) %}
  {% endif %}
  {% do return(adapter.dispatch('quote_text', 'basket_sql')(value | string)) %}
{% endmacro %}

{% macro default__quote_text(text) %}
  {% do return("'" ~ text.replace("'", "''") ~ "'") %}
{% endmacro %}

{% macro postgres__quote_text(text) %}
  {# The E form means the same whatever standard_conforming_strings is. #}
  {% set prefix = 'E' if '\\' in text else '' %}
  {% do return(prefix ~ basket_sql.default__quote_text(text.replace('\\', '\\\\'))) %}
{% endmacro %}

{% macro spark__quote_text(text) %}
  {# Spark expands ${name} even inside a literal. #}
  {% set escaped = text.replace('\\', '\\\\').replace("'", "\\'").replace('${', '$\\{') %}
  {% do return("'" ~ escaped ~ "'") %}
{% endmacro %}


{# Text that sorts by code point, whatever the database's collation. #}
{% macro _binary_order(text) %}
  {% do return(adapter.dispatch('binary_order', 'basket_sql')(text)) %}
{% endmacro %}

{% macro default__binary_order(text) %}
  {% do return(text) %}
{% endmacro %}

{% macro postgres__binary_order(text) %}
  {% do return(text ~ ' collate "C"') %}
{% endmacro %}


{% macro _text(expression) %}
  {% do return('cast(' ~ expression ~ ' as ' ~ adapter.dispatch('text_type', 'basket_sql')() ~ ')') %}
{% endmacro %}

{% macro default__text_type() %}text{% endmacro %}

{% macro spark__text_type() %}string{% endmacro %}


{# The first group of a pattern's first match, or null. #}
{% macro _first_group(text, pattern) %}
  {% set found = adapter.dispatch('first_group', 'basket_sql')(text, basket_sql._literal(pattern)) %}
  {% do return('nullif(' ~ found ~ ", '')") %}
{% endmacro %}

{% macro default__first_group(text, pattern) %}regexp_extract({{ text }}, {{ pattern }}, 1){% endmacro %}

{% macro postgres__first_group(text, pattern) %}substring({{ text }} from {{ pattern }}){% endmacro %}


{# The first part of a text that fits a pattern, or null. #}
{% macro _first_match(text, pattern) %}
  {% do return(basket_sql._first_group(text, '(' ~ pattern ~ ')')) %}
{% endmacro %}
