{#
  For each name, a column heading that differs from the others and from those `taken` on every
  engine: DuckDB and Spark ignore case, and PostgreSQL keeps only the first 63 bytes.
#}
{% macro _headings(names, taken=[]) %}
  {% set seen, headings = taken | list, {} %}
  {% for name in names %}
    {% for copy in range(1, seen | length + 2) if name not in headings %}
      {% set heading = name if copy == 1 else '(' ~ copy ~ ') ' ~ name %}
      {% set key = basket_sql._first_bytes(heading, 63) | lower %}
      {% if key not in seen %}
        {% do seen.append(key) %}
        {% do headings.update({name: heading}) %}
        {% break %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {% do return(headings) %}
{% endmacro %}


{# The characters that fit in so many bytes of UTF-8. dbt 2 lacks encode(), so this counts %XX escapes. #}
{% macro _first_bytes(text, most) %}
  {% set used = namespace(bytes=0) %}
  {% for character in text | list %}
    {% set used.bytes = used.bytes + (character | urlencode | length + 2) // 3 %}
    {% if used.bytes > most %}
      {% do return(text[:loop.index0]) %}
    {% endif %}
  {% endfor %}
  {% do return(text) %}
{% endmacro %}
