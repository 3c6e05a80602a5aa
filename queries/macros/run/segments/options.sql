{#
  The arguments of a public macro as one record. The steps read it both as their `population` and as
  their `options`, for which Python passes two objects: see basket_sql/segments/arguments.py.
#}
{% macro _segment_options(
  source, segment=none, attributes=none, bins=none, against='population', smoothing=0.5,
  max_categories=50, weight=none, count=none, where=none, fold_case=false, timezone=none
) %}
  {% set options = {
    'source': source, 'segment': segment, 'attributes': [attributes] if attributes is string else attributes,
    'bins': bins or {}, 'against': against, 'smoothing': smoothing, 'max_categories': max_categories,
    'weight': weight, 'count': count, 'where': where, 'fold_case': fold_case, 'timezone': timezone,
  } %}
  {% if kwargs %}
    {% do basket_sql._refuse(
      'There is no argument ' ~ kwargs | join(', ') ~ '. Choose from ' ~ (options | list)[1:] | join(', ') ~ '.'
    ) %}
  {% elif segment is not string %}
    {% do basket_sql._refuse("Name the column that holds the segments, as in segment='cluster'.") %}
  {% endif %}
  {% do basket_sql._check_segment_options(options) %}
  {% do return(options) %}
{% endmacro %}


{% macro _check_segment_options(options) %}
  {% set most, smoothing, against = options.max_categories, options.smoothing, options.against %}
  {% if not options.attributes or options.attributes is not sequence %}
    {% do basket_sql._refuse("List the columns to compare, as in attributes=['age', 'region'].") %}
  {% elif options.bins is not mapping %}
    {% do basket_sql._refuse("Give bins by column, as in bins={'age': [20, 30]}.") %}
  {% elif most is not integer or most < 1 %}
    {% do basket_sql._refuse('max_categories must be a whole number of 1 or more, not ' ~ most ~ '.') %}
  {% elif smoothing is not number or not (smoothing >= 0 and smoothing < 1e9) %}
    {% do basket_sql._refuse('smoothing must be a number of 0 or more, such as 0.5, not ' ~ smoothing ~ '.') %}
  {% elif against is none or against is mapping or against == [] %}
    {% do basket_sql._refuse("against must be 'population', 'rest', a segment or a list of segments.") %}
  {% endif %}
  {% for name in options.bins if name not in options.attributes %}
    {% do basket_sql._refuse(
      "There are bins for '" ~ name ~ "', which is not among the attributes. Add it to them."
    ) %}
  {% endfor %}
{% endmacro %}
