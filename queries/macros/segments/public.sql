{# The tables that dbt models call. segments.yml describes their arguments. #}

{% macro distribution(
  source, segment=none, attributes=none, bins=none, against='population', smoothing=0.5,
  max_categories=50, weight=none, count=none, where=none, fold_case=false, timezone=none, missing='omit'
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set cells = basket_sql._open_segments(plan, dict(
    source=source, segment=segment, attributes=attributes, bins=bins, against=against, smoothing=smoothing,
    max_categories=max_categories, weight=weight, count=count, where=where, fold_case=fold_case,
    timezone=timezone, missing=missing
  ), unknown=kwargs) %}
  {{ basket_sql._chain(plan, basket_sql._segment_distribution(cells)) }}
{% endmacro %}


{% macro divergence(
  source, segment=none, attributes=none, bins=none, against='population', smoothing=0.5,
  max_categories=50, weight=none, count=none, where=none, fold_case=false, timezone=none, missing='omit'
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set cells = basket_sql._open_segments(plan, dict(
    source=source, segment=segment, attributes=attributes, bins=bins, against=against, smoothing=smoothing,
    max_categories=max_categories, weight=weight, count=count, where=where, fold_case=fold_case,
    timezone=timezone, missing=missing
  ), unknown=kwargs) %}
  {% set figures = basket_sql._segment_figures(plan, cells) %}
  {{ basket_sql._chain(plan, basket_sql._segment_divergence(cells, figures)) }}
{% endmacro %}
