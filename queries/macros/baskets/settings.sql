{# The settings that a table is made with: the defaults, and checks on what was given. #}
{% macro _basket_settings(given) %}
  {% set settings = {
    'min_support': none, 'min_count': none, 'max_len': none, 'max_itemsets': 5000000,
    'kind': 'all',
    'min_confidence': 0, 'min_lift': 0, 'max_consequent': 1, 'max_rules': 10000000,
  } %}
  {% for name in given if name not in settings %}
    {% do exceptions.raise_compiler_error(
      'There is no option %s. Choose from %s.' % (name, settings | sort | join(', '))
    ) %}
  {% endfor %}
  {% do settings.update(given) %}

  {% if (settings.min_support is none) == (settings.min_count is none) %}
    {% do exceptions.raise_compiler_error('Give either min_support, as in 0.01, or min_count, as in 50.') %}
  {% endif %}
  {% if settings.min_support is not none %}
    {% do basket_sql._check_share('min_support', settings.min_support, 'For a number of baskets, use min_count.') %}
    {% if settings.min_support == 0 %}
      {% do exceptions.raise_compiler_error('min_support must be above 0. For every itemset that occurs, use min_count=1.') %}
    {% endif %}
  {% endif %}
  {% do basket_sql._check_share('min_confidence', settings.min_confidence) %}
  {% if not (basket_sql._is_decimal(settings.min_lift) and 0 <= settings.min_lift <= 1000000000) %}
    {% do exceptions.raise_compiler_error('min_lift must be a number from 0 up, as in 1.5, not %r.' % settings.min_lift) %}
  {% endif %}
  {% for name in ['min_count', 'max_len', 'max_consequent'] if settings[name] is not none %}
    {% do basket_sql._check_count(name, settings[name]) %}
  {% endfor %}
  {% for name in ['max_itemsets', 'max_rules'] %}
    {% do basket_sql._check_count(name, settings[name]) %}
  {% endfor %}
  {% set kinds = ['all', 'closed', 'maximal', 'generators'] %}
  {% if settings.kind not in kinds %}
    {% do exceptions.raise_compiler_error('kind must be one of %s, not %r.' % (kinds | join(', '), settings.kind)) %}
  {% endif %}
  {% do return(settings) %}
{% endmacro %}


{# Whether a value is a number that thresholds can hold exactly. #}
{% macro _is_decimal(value) %}
  {% do return(
    value is number and value is not boolean and value == value
    and basket_sql._as_fraction(value)[1] <= 10 ** 26
  ) %}
{% endmacro %}


{% macro _check_share(name, value, advice='') %}
  {% if not (basket_sql._is_decimal(value) and 0 <= value <= 1) %}
    {% do exceptions.raise_compiler_error(
      '%s is a share from 0 to 1, such as 0.02 for 2%%, not %r. %s' % (name, value, advice)
    ) %}
  {% endif %}
{% endmacro %}


{% macro _check_count(name, value) %}
  {% if value is not integer or not 1 <= value < 2 ** 62 %}
    {% do exceptions.raise_compiler_error('%s must be a whole number from 1 up, not %r.' % (name, value)) %}
  {% endif %}
{% endmacro %}
