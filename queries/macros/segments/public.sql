{# The public segment tables. segments.yml describes their arguments. #}

{% macro distribution(
  source, segment=none, attributes=none, bins=none, against='population', smoothing=0.5,
  max_categories=50, weight=none, count=none, where=none, fold_case=false, timezone=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_distribution(
    plan, source, segment, attributes, bins, against, smoothing, max_categories, weight, count,
    where, fold_case, timezone, **kwargs
  )) }}
{% endmacro %}

{% macro _plan_distribution(plan, source) %}
  {% set cells = basket_sql._segment_cells_of(plan, source, *varargs, **kwargs) %}
  {{ basket_sql._segment_distribution(cells) }}
{% endmacro %}


{% macro divergence(
  source, segment=none, attributes=none, bins=none, against='population', smoothing=0.5,
  max_categories=50, weight=none, count=none, where=none, fold_case=false, timezone=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_divergence(
    plan, source, segment, attributes, bins, against, smoothing, max_categories, weight, count,
    where, fold_case, timezone, **kwargs
  )) }}
{% endmacro %}

{% macro _plan_divergence(plan, source) %}
  {% set cells = basket_sql._segment_cells_of(plan, source, *varargs, **kwargs) %}
  {{ basket_sql._segment_divergence(plan, cells) }}
{% endmacro %}


{# The arguments and the steps that both tables share. #}
{% macro _segment_cells_of(
  plan, source, segment=none, attributes=none, bins=none, against='population', smoothing=0.5,
  max_categories=50, weight=none, count=none, where=none, fold_case=false, timezone=none
) %}
  {% if kwargs %}
    {% do exceptions.raise_compiler_error(
      'There is no argument ' ~ kwargs | join(', ') ~ '. Choose from segment, attributes, bins,
      against, smoothing, max_categories, weight, count, where, fold_case and timezone.'
    ) %}
  {% endif %}
  {% set population = basket_sql._segment_population(source, segment, weight, count, where, fold_case, timezone, guarded=true) %}
  {% set counts = basket_sql._segment_counts(plan, population, attributes, bins, max_categories) %}
  {% do return(basket_sql._segment_cells(plan, population, counts, against, smoothing)) %}
{% endmacro %}
