{#
  For each name, a column heading that differs from the others and from those `taken` on every
  engine: DuckDB and Spark ignore case, and PostgreSQL keeps only the first 63 bytes.
#}
{% macro _headings(names, taken=[]) %}
  {% set seen = {}.fromkeys(taken) %}
  {% set headings = {} %}
  {% for name in names %}
    {% for copy in range(1, seen | length + 2) if name not in headings %}
      {% set heading = name if copy == 1 else '(' ~ copy ~ ') ' ~ name %}
      {% set key = heading.encode()[:63].decode('utf-8', 'ignore').lower() %}
      {% if key not in seen %}
        {% do seen.update({key: none}) %}
        {% do headings.update({name: heading}) %}
        {% break %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {% do return(headings) %}
{% endmacro %}
