{# The options that a table takes, with their defaults. #}
{% macro _basket_options(table) %}
  {% set focus = {'require': [], 'exclude': [], 'top_k': none, 'max_itemsets': 5000000} %}
  {% set search = dict(focus, min_support=none, min_count=none, min_len=none, max_len=none) %}
  {% set sifting = dict(
    search, min_confidence=0, min_lift=0, max_rules=10000000, significance=none, redundant=true, min_customers=none,
    require_antecedent=[], require_consequent=[], exclude_antecedent=[], exclude_consequent=[]
  ) %}
  {% set rules = dict(sifting, max_consequent=1, measures=[], rank_by='lift', mirrored=true) %}
  {% set recommending = dict(sifting, top_k=5, max_len=3, min_lift=1, redundant=false, rank_by='confidence_low') %}
  {% do return({
    'itemsets': dict(search, kind='all'),
    'rules': rules,
    'check': dict(rules, groups=[]),
    'compare': dict(sifting, max_consequent=1, groups=[]),
    'recommend': recommending,
    'evaluate': dict(recommending, holdout=0.2, seed=0),
    'substitutes': dict(focus, min_expected=5, max_lift=1, significance=none),
    'preview': {'supports': [0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001], 'max_itemsets': focus.max_itemsets},
  }[table]) %}
{% endmacro %}


{# The settings that a table is made with: the defaults, and checks on what was given. #}
{% macro _basket_settings(given, table='rules', encoded=none) %}
  {% set options = basket_sql._basket_options(table) %}
  {% set encoded = encoded or basket_sql._no_details() %}
  {% for name in given if name not in options %}
    {% do exceptions.raise_compiler_error(
      'There is no option %s. Choose from %s.' % (name, options | sort | join(', '))
    ) %}
  {% endfor %}
  {% set settings = dict(basket_sql._basket_options('rules'), kind='all') %}
  {% do settings.update(options, **given) %}
  {% for name, default in options.items() if default is sequence and default is not string %}
    {% do settings.update({name: default if settings[name] is none else basket_sql._as_list(settings[name])}) %}
  {% endfor %}

  {# In a small group a share is a basket or two, so there min_count may serve as a floor. #}
  {% set thresholds = [settings.min_support, settings.min_count] | reject('none') | list | length %}
  {% if 'min_support' in options and not 1 <= thresholds <= (2 if encoded.groups else 1) %}
    {% do exceptions.raise_compiler_error('Give either min_support, as in 0.01, or min_count, as in 50.') %}
  {% endif %}
  {% if settings.min_support is not none %}
    {% do basket_sql._check_share('min_support', settings.min_support, 'For a number of baskets, use min_count.') %}
    {% if settings.min_support == 0 %}
      {% do exceptions.raise_compiler_error('min_support must be above 0. For every itemset that occurs, use min_count=1.') %}
    {% endif %}
  {% endif %}
  {% do basket_sql._check_share('min_confidence', settings.min_confidence) %}
  {% for name in ['min_lift', 'max_lift', 'min_expected'] if name in settings %}
    {% if not (basket_sql._is_decimal(settings[name]) and 0 <= settings[name] <= 1000000000) %}
      {% do exceptions.raise_compiler_error('%s must be a number from 0 up, as in 1.5, not %r.' % (name, settings[name])) %}
    {% endif %}
  {% endfor %}
  {% for name in ['min_count', 'max_len', 'max_consequent', 'top_k', 'min_customers'] if settings[name] is not none %}
    {% do basket_sql._check_count(name, settings[name]) %}
  {% endfor %}
  {% for name in ['max_itemsets', 'max_rules'] %}
    {% do basket_sql._check_count(name, settings[name]) %}
  {% endfor %}
  {% do basket_sql._check_choice('kind', settings.kind, ['all', 'closed', 'maximal', 'generators']) %}
  {% do basket_sql._check_sifting(settings, encoded) %}
  {% do basket_sql._check_further_options(settings) %}
  {% do return(settings) %}
{% endmacro %}


{% macro _check_sifting(settings, encoded) %}
  {% if settings.significance is not none %}
    {% do basket_sql._check_part('significance', settings.significance, 0.05) %}
  {% endif %}
  {% if settings.redundant is not boolean %}
    {% do exceptions.raise_compiler_error('redundant must be True or False, not %r.' % (settings.redundant,)) %}
  {% endif %}

  {% set further = basket_sql._further_measures() | list %}
  {% set known = basket_sql._rule_measures() | list + further %}
  {% if 'all' in settings.measures %}
    {% set available = further if encoded.fisher_test else further | reject('eq', 'fisher_p') | list %}
    {% do settings.update(measures=available + settings.measures | reject('eq', 'all') | list) %}
  {% endif %}
  {% for name in settings.measures %}
    {% do basket_sql._check_choice('measures', name, known) %}
  {% endfor %}

  {% set sources = {'customers': 'customer', 'top_customer_share': 'customer', 'value': 'value', 'consequent_value': 'value'} %}
  {% do basket_sql._check_choice('rank_by', settings.rank_by, ['baskets'] + known + sources | list) %}
  {% for name, needed in {'rank_by=%r' % settings.rank_by: sources.get(settings.rank_by), 'min_customers=': 'customer' if settings.min_customers else none}.items()
    if needed and not encoded[{'customer': 'customers', 'value': 'line_values'}[needed]] %}
    {% do exceptions.raise_compiler_error('%s needs a column in %s=, beside basket= and item=.' % (name, needed)) %}
  {% endfor %}
{% endmacro %}


{# The options that only a table or two take. #}
{% macro _check_further_options(settings) %}
  {% for support in settings.get('supports') or [none] if 'supports' in settings %}
    {% do basket_sql._check_part('Each of supports', support, 0.01) %}
  {% endfor %}
  {% if settings.get('groups') and settings.groups | map('string') | unique(true) | list | length != 2 %}
    {% do exceptions.raise_compiler_error('groups= names two different groups, not %r.' % (settings.groups,)) %}
  {% endif %}
  {% if 'holdout' in settings %}
    {% do basket_sql._check_part('holdout', settings.holdout, 0.2) %}
    {% if settings.seed is not integer %}
      {% do exceptions.raise_compiler_error('seed must be a whole number, not %r.' % (settings.seed,)) %}
    {% endif %}
    {% do basket_sql._check_count('top_k', settings.top_k) %}
  {% endif %}
{% endmacro %}


{% macro _as_list(values) %}
  {% do return([] if values is none else values | list if values is iterable and values is not string else [values]) %}
{% endmacro %}


{% macro _check_choice(name, value, choices) %}
  {% if value not in choices %}
    {% do exceptions.raise_compiler_error('%s must be one of %s, not %r.' % (name, choices | join(', '), value)) %}
  {% endif %}
{% endmacro %}


{% macro _check_part(name, value, example) %}
  {% if not (basket_sql._is_decimal(value) and 0 < value < 1) %}
    {% do exceptions.raise_compiler_error('%s must be above 0 and below 1, as in %s, not %r.' % (name, example, value)) %}
  {% endif %}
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
