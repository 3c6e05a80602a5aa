{#
  What a source says beyond basket and item, made into items, groups and side tables.

  customer, value   columns: who bought, and a line's revenue or margin
  by, period        a column that groups the baskets; for times, a calendar unit or a date to cut at
  timezone          whose calendar to use
  attributes, bins  columns that become items such as age=30 to <40
  products          a lookup table, with the columns product_id, names and level (see products.sql)
#}
{% macro _basket_details(given) %}
  {% set details = {} %}
  {% for name in ['customer', 'value', 'by', 'period', 'timezone', 'attributes', 'bins', 'products', 'product_id', 'names', 'level',
    'fold_case', 'has_items'] %}
    {% do details.update({name: given.get(name)}) %}
  {% endfor %}
  {% do details.update(
    attributes=basket_sql._as_list(details.attributes), level=basket_sql._as_list(details.level), bins=details.bins or {}
  ) %}

  {% for name in ['customer', 'value', 'by', 'product_id', 'names'] if details[name] is not none and details[name] is not string %}
    {% do exceptions.raise_compiler_error('%s= takes the name of one column, not %s.' % (name, basket_sql._shown(details[name]))) %}
  {% endfor %}
  {% for name, needed in {'period': 'by', 'names': 'products', 'level': 'products', 'product_id': 'products'}.items()
    if details[name] and not details[needed] %}
    {% do exceptions.raise_compiler_error('%s= needs %s= too.' % (name, needed)) %}
  {% endfor %}
  {% if details.products and not (details.names or details.level) %}
    {% do exceptions.raise_compiler_error('Say what to take from products=, with names= or level=.') %}
  {% endif %}
  {% if details.bins is not mapping or details.bins | reject('in', details.attributes) | list %}
    {% do exceptions.raise_compiler_error(
      "bins= is for columns in attributes=, as in {'age': [30, 50]}, not %s." % basket_sql._shown(details.bins)
    ) %}
  {% endif %}
  {% if details.by and details.by | lower in basket_sql._result_columns() %}
    {% do exceptions.raise_compiler_error("The results use the name '%s' for a column of their own. Rename the column in by=." % details.by) %}
  {% endif %}
  {% do return(details) %}
{% endmacro %}


{% macro _result_columns() %}
  {% do return(
    basket_sql._rule_measures() | list + basket_sql._further_measures() | list + [
      'antecedent', 'consequent', 'itemset', 'length', 'baskets', 'customers', 'value', 'cart', 'carts',
      'rank', 'item', 'items', 'pairs', 'reason', 'method', 'substitute', 'expected', 'z', 'basket', 'id', 'total',
      'top_customer_share', 'consequent_value', 'extra_baskets', 'min_support', 'min_count', 'hits', 'hit_rate',
    ]
  ) %}
{% endmacro %}


{# The columns that the lines must carry: {alias: column}. #}
{% macro _carried_columns(details) %}
  {% set carried = {} %}
  {% for alias, column in {'customer': details.customer, 'line_value': details.value, 'group_value': details.by}.items() if column %}
    {% do carried.update({alias: column}) %}
  {% endfor %}
  {% for column in details.attributes %}
    {% do carried.update({'attribute_%d' % loop.index: column}) %}
  {% endfor %}
  {% do return(carried) %}
{% endmacro %}


{#
  As _encode_baskets, with a further step for each detail that is given:

  purchases    the lines as they were read, unless the baskets hold only attributes
  groups       grp and label; `by` is the name of their column
  labels       product, item and depth; ancestors: item and ancestor
  attributes   item
  customers    basket, grp and customer
  line_values  basket, code and line_value
#}
{% macro _encode_with_details(plan, source_lines, details, doubts=[]) %}
  {% if not (basket_sql._carried_columns(details) or details.products) %}
    {% set encoded = basket_sql._encode_baskets(plan, source_lines) %}
    {% do return(basket_sql._checked_baskets(plan, encoded, encoded.item_counts, doubts)) %}
  {% endif %}
  {% set stored = basket_sql._step(plan, 'purchases', 'select * from %s as lines' % source_lines) %}
  {% set steps = dict(basket_sql._no_details(), purchases=stored if details.has_items else none) %}
  {% if details.by %}
    {% set label = basket_sql._group_label(details) %}
    {% do steps.update(by=details.by, groups=basket_sql._step(plan, 'basket_groups', basket_sql._basket_groups(stored, label))) %}
  {% endif %}
  {% if details.products %}
    {% do steps.update(labels=basket_sql._step(plan, 'product_labels', basket_sql._product_labels(stored, details))) %}
  {% endif %}
  {% if details.level[1:] %}
    {% do steps.update(ancestors=basket_sql._step(plan, 'ancestors', basket_sql._ancestors(steps.labels))) %}
  {% endif %}

  {% set lines = basket_sql._grouped_lines(stored, details, steps) %}
  {% set items = basket_sql._labelled_lines(lines, details, steps) %}
  {% set spent = [] %}
  {% if details.attributes %}
    {% do spent.append(basket_sql._step(plan, 'attribute_lines', basket_sql._attribute_lines(lines, details))) %}
  {% endif %}
  {% if details.attributes and details.has_items %}
    {% do steps.update(attributes=basket_sql._step(plan, 'attribute_items', 'select distinct item from ' ~ spent[-1])) %}
  {% endif %}
  {% set all_items = '(select basket, grp, item from %s as items union all select * from %s)' % (items, spent[-1]) if details.attributes else items %}
  {% set encoded = basket_sql._encode_baskets(plan, all_items, grouped=steps.groups) %}

  {% if details.customer %}
    {% do steps.update(customers=basket_sql._step(plan, 'customers', basket_sql._basket_customers(lines))) %}
  {% endif %}
  {% if details.value %}
    {% do steps.update(line_values=basket_sql._step(plan, 'line_values', basket_sql._line_values(items, encoded.item_counts))) %}
  {% endif %}
  {% do basket_sql._release(plan, spent) %}
  {% do return(basket_sql._checked_baskets(plan, dict(encoded, **steps), stored, doubts)) %}
{% endmacro %}


{% macro _no_details() %}
  {% do return({
    'purchases': none, 'by': none, 'groups': none, 'labels': none, 'ancestors': none, 'attributes': none,
    'customers': none, 'line_values': none, 'fisher_test': none, 'id_parts': 1,
  }) %}
{% endmacro %}


{# Refuse spoiled ids and other `doubts`. A plan that cannot look at the data gets the check as a step that every table reads. #}
{% macro _checked_baskets(plan, encoded, items, doubts) %}
  {% set faults = [basket_sql._spoiled_ids(encoded.baskets, items)] + doubts %}
  {% set is_sound = basket_sql._guard(plan, faults | join('\nunion all\n')) %}
  {% if basket_sql._row_count(plan, encoded.baskets) is not none %}
    {% do return(encoded) %}
  {% endif %}
  {% set checked = 'select * from %s where %s' % (encoded.item_counts, is_sound) %}
  {% do return(dict(encoded, item_counts=basket_sql._step(plan, 'checked_items', checked))) %}
{% endmacro %}


{# SQL for a line's group: the `by` column, or the period that it falls in. #}
{% macro _group_label(details) %}
  {% set period, date = details.period, basket_sql._local_date('group_value', details.timezone) %}
  {% set day = period | string %}
  {% if period is none %}
    {% do return('group_value') %}
  {% elif period in ['day', 'week', 'month', 'quarter', 'year'] %}
    {% do return(basket_sql._dialect('first_day_of', period, date)) %}
  {% elif day.split('-') | map('length') | list != [4, 2, 2] or not day.replace('-', '').isdigit() %}
    {% do exceptions.raise_compiler_error(
      "period= is 'day', 'week', 'month', 'quarter', 'year' or a date to cut at, such as '2026-04-01', not "
      ~ basket_sql._shown(period) ~ '.'
    ) %}
  {% endif -%}
  case
    when {{ date }} < date '{{ day }}' then 'before {{ day }}'
    when group_value is not null then 'from {{ day }}'
  end
{%- endmacro %}


{# The lines with their grp. #}
{% macro _grouped_lines(lines, details, steps) -%}
  {%- if details.by -%}
    ({{ basket_sql._lines_in_groups(lines, basket_sql._group_label(details), steps.groups) }})
  {%- else -%}
    (select *, 0 as grp from {{ lines }} as lines)
  {%- endif -%}
{%- endmacro %}


{# The items of all attributes. Engines differ on Sunday's number, so weekdays count from a known Sunday. #}
{% macro _attribute_lines(lines, details) %}
  {% for column in details.attributes %}
    {% set rule, value = details.bins.get(column), 'attribute_%d' % loop.index %}
    {% set value = basket_sql._local_date(value, details.timezone) if rule is string and rule != 'values' else value %}
    {% set binning = basket_sql._segment_binning(column, rule, 'bin') if rule != 'weekday' else {
      'key': "cast(extract(dow from source.%s) - extract(dow from date '2023-01-01') as integer)" % basket_sql._quote(column),
      'label': "substr('SunMonTueWedThuFriSat', 3 * bin + 1, 3)",
    } %}
    {{ basket_sql._attribute_items(lines, column, value, binning) }}
    {{ 'union all' if not loop.last }}
  {% endfor %}
{% endmacro %}


{# For a table with rows for each group: its first column, a join on `grp` and a sort key. #}
{% macro _group_clauses(encoded) %}
  {% if not encoded.groups %}
    {% do return({'column': '', 'join': '', 'order': ''}) %}
  {% endif %}
  {% do return({
    'column': 'label as %s, ' % basket_sql._quote(encoded.by),
    'join': '\njoin %s as basket_groups using (grp)' % encoded.groups,
    'order': 'grp, ',
  }) %}
{% endmacro %}
