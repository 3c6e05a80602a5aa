{#
  How an attribute is binned. `key` is computed for every row and grouped by, so it is cheap;
  `label` and `position` are computed from the key, once for each group. Null is a missing value.
#}
{% macro _segment_binning(attribute, rule, key_name, timezone=none) %}
  {% set value = 'source.' ~ basket_sql._quote(attribute) %}
  {% if rule is none or rule == 'values' %}
    {% do return({'key': value, 'label': basket_sql._segment_label(key_name, timezone)}) %}
  {% elif rule in ['day', 'week', 'month', 'quarter', 'year'] %}
    {% do return(basket_sql._bins_by_calendar(value, rule, key_name, timezone)) %}
  {% elif rule is mapping and rule.keys() | list == ['width'] %}
    {% do return(basket_sql._bins_by_width(attribute, value, rule['width'], key_name)) %}
  {% elif rule is sequence and rule is not string and rule is not mapping %}
    {% do return(basket_sql._bins_by_edges(attribute, value, rule, key_name)) %}
  {% endif %}
  {% do exceptions.raise_compiler_error(
    "The bins of '" ~ attribute ~ "' cannot be " ~ rule ~ ". Give edges such as [20, 30, 40],
    a width such as {'width': 10}, 'day', 'week', 'month', 'quarter', 'year' or 'values'."
    ~ (' Quantiles need a look at the data, which SQL alone cannot take.' if rule is number else '')
  ) %}
{% endmacro %}


{% macro _bins_by_calendar(value, unit, key, timezone) %}
  {% set date = basket_sql._plain_timestamp(basket_sql._local_date(value, timezone)) %}
  {% set day = basket_sql._dialect('portable_text', key) %}
  {% set year = 'substr(' ~ day ~ ', 1, 4)' %}
  {% set quarter = basket_sql._text('cast(extract(quarter from ' ~ key ~ ') as integer)') %}
  {% set labels = {
    'day': day,
    'week': "'week of ' || " ~ day,
    'month': 'substr(' ~ day ~ ', 1, 7)',
    'quarter': year ~ " || ' Q' || " ~ quarter,
    'year': year,
  } %}
  {% do return({
    'key': "cast(date_trunc('" ~ unit ~ "', " ~ date ~ ') as date)', 'label': labels[unit]
  }) %}
{% endmacro %}


{# In decimals, because in floating point 0.3 is less than three widths of 0.1. #}
{% macro _bins_by_width(attribute, value, width, key) %}
  {% if width is not number or not 1e-9 <= width < 1e18 %}
    {% do exceptions.raise_compiler_error(
      "The bin width of '" ~ attribute ~ "' must be a number above 0, not " ~ width ~ '.'
    ) %}
  {% endif %}
  {% set exact = 'cast(' ~ value ~ ' as decimal(34, 10))' %}
  {% set step = "cast('" ~ width ~ "' as decimal(34, 10))" %}
  {% set lower_edge %}
    case when abs({{ basket_sql._double(value) }}) < 1e23
      then {{ exact }} - ({{ exact }} % {{ step }} + {{ step }}) % {{ step }}
    end
  {% endset %}
  {% do return({
    'key': lower_edge,
    'label': basket_sql._as_text(key) ~ " || ' to <' || "
      ~ basket_sql._as_text(key ~ ' + ' ~ step),
  }) %}
{% endmacro %}


{% macro _bins_by_edges(attribute, value, given, key) %}
  {% if not given or given | reject('number') | list or 'nan' in given | map('string')
    or given | list != given | unique | sort %}
    {% do exceptions.raise_compiler_error(
      "The edges of '" ~ attribute ~ "' must be rising numbers such as [20, 30, 40], not "
      ~ given ~ '.'
    ) %}
  {% endif %}
  {# The outer bins are open already, so an infinite edge adds nothing. #}
  {% set edges = [] %}
  {% set names = [] %}
  {% for edge in given if edge - edge == 0 %}
    {% do edges.append(edge) %}
  {% endfor %}
  {# Years, and dates stored as numbers such as 20240131, take no thousands separator. #}
  {% set are_dates = edges and (
    1900 <= edges[0] and edges[-1] <= 2100 or 19e6 <= edges[0] and edges[-1] <= 21e6
  ) %}
  {% for edge in edges %}
    {% do names.append(('{}' if are_dates else '{:,}').format(edge | int if edge % 1 == 0 else edge)) %}
  {% endfor %}
  {# Searching the edges is slow. Where few whole numbers span them, it is done once for each. #}
  {% set is_short = edges and edges | select('integer') | list == edges
    and -1e6 < edges[0] and edges[-1] < [edges[0] + 300, 1e6] | min %}
  {% set passed = basket_sql._edges_passed(key if is_short else value, edges, 0, edges | length) %}
  {% set position = passed if is_short else key %}
  {% set label %}
    case {{ position }}
      when 0 then '{{ 'under ' ~ names[0] if names else 'any' }}'
      {%- for name in names %}
      when {{ loop.index }} then '{{ name }}{{ '+' if loop.last else ' to <' ~ loop.nextitem }}'
      {%- endfor %}
    end
  {% endset %}
  {% do return({
    'key': basket_sql._floor_between(value, edges[0] - 1, edges[-1]) if is_short else passed,
    'label': label,
    'position': position,
  }) %}
{% endmacro %}


{% macro _floor_between(value, low, high) -%}
  case when {{ value }} <= {{ basket_sql._infinity() }} then floor(least(greatest({{ value }}, {{ low }}), {{ high }})) end
{%- endmacro %}


{# How many edges a value has reached, by binary search. Null and NaN fail every comparison. #}
{% macro _edges_passed(value, edges, low, high) %}
  {% if low == edges | length %}
    {% do return('case when ' ~ value ~ ' <= ' ~ basket_sql._infinity() ~ ' then ' ~ low ~ ' end') %}
  {% elif low == high %}
    {% do return(low | string) %}
  {% endif %}
  {% set middle = (low + high) // 2 %}
  {% set edge = edges[middle] | string %}
  {# A long decimal literal may not convert to the nearest double. #}
  {% set literal = basket_sql._double("'" ~ edge ~ "'") if '.' in edge and edge[15:] else edge %}
  {% do return(
    'case when ' ~ value ~ ' < ' ~ literal
    ~ ' then ' ~ basket_sql._edges_passed(value, edges, low, middle)
    ~ ' else ' ~ basket_sql._edges_passed(value, edges, middle + 1, high) ~ ' end'
  ) %}
{% endmacro %}
