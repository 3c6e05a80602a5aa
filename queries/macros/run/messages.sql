{# Refusals, and how they show values. dbt 2's Jinja lacks Python's own ways to format these. #}

{# Stop with a message, whose line breaks become spaces. In Python this raises InputError. #}
{% macro _refuse(message) %}
  {% do exceptions.raise_compiler_error(message.split() | join(' ')) %}
{% endmacro %}


{# Stop a job that is larger than a limit allows. In Python this raises LimitError. #}
{% macro _too_large(message) %}{% do basket_sql._refuse(message) %}{% endmacro %}


{# Stands for a fragment that each engine must spell itself. Parsing a dbt project runs no SQL. #}
{% macro _no_standard_form(fragment) %}
  {% if execute is not defined or execute %}
    {% do basket_sql._refuse(
      'Standard SQL has no form of the fragment ' ~ fragment ~ '. Define it for your engine, as the files
      in queries/macros/dialects/ do.'
    ) %}
  {% endif %}
{% endmacro %}


{# A value as its user would write it: text in quotes, lists in brackets, dictionaries in braces. #}
{% macro _shown(value) %}
  {% if value is string %}
    {% set quote = '"' if "'" in value and '"' not in value else "'" %}
    {% set escaped = value | replace('\\', '\\\\') | replace('\n', '\\n') | replace('\t', '\\t') %}
    {% do return(quote ~ escaped | replace(quote, '\\' ~ quote) ~ quote) %}
  {% elif value is none or value is not iterable %}
    {% do return(value | string) %}
  {% endif %}
  {% set parts = [] %}
  {% for part in value %}
    {% set entry = ': ' ~ basket_sql._shown(value[part]) if value is mapping else '' %}
    {% do parts.append(basket_sql._shown(part) ~ entry) %}
  {% endfor %}
  {% do return(('{%s}' if value is mapping else '[%s]') | format(parts | join(', '))) %}
{% endmacro %}


{# A number with commas between its thousands, as in 1,234.5. #}
{% macro _thousands(number) %}
  {% set text = number | abs | string %}
  {% set whole = text.split('.')[0].split('e')[0] %}
  {% set digits = [] %}
  {% for digit in whole | list %}
    {% do digits.append(digit ~ (',' if loop.revindex0 % 3 == 0 and not loop.last else '')) %}
  {% endfor %}
  {% do return(('-' if number < 0 else '') ~ digits | join ~ text[whole | length:]) %}
{% endmacro %}
