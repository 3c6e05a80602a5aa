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
