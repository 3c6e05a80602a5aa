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
  {% for name in ['customer', 'value', 'by', 'period', 'timezone', 'attributes', 'bins', 'products', 'product_id', 'names', 'level'] %}
    {% do details.update({name: given.get(name)}) %}
  {% endfor %}
  {% do details.update(
    attributes=basket_sql._as_list(details.attributes), level=basket_sql._as_list(details.level), bins=details.bins or {}
  ) %}

  {% for name in ['customer', 'value', 'by', 'product_id', 'names'] if details[name] is not none and details[name] is not string %}
    {% do exceptions.raise_compiler_error('%s= takes the name of one column, not %r.' % (name, details[name])) %}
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
      "bins= is for columns in attributes=, as in {'age': [30, 50]}, not %r." % (details.bins,)
    ) %}
  {% endif %}
  {% if details.by and details.by | lower in basket_sql._result_columns() %}
    {% do exceptions.raise_compiler_error('The results use the name %r for a column of their own. Rename the column in by=.' % details.by) %}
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
{% macro _encode_with_details(plan, source_lines, details) %}
  {% if not (basket_sql._carried_columns(details) or details.products) %}
    {% set encoded = basket_sql._encode_baskets(plan, source_lines) %}
    {% do return(basket_sql._without_spoiled_ids(plan, encoded, encoded.item_counts)) %}
  {% endif %}
  {% set stored = basket_sql._step(plan, 'purchases', 'select * from %s as lines' % source_lines) %}
  {% set steps = dict(basket_sql._no_details(), purchases=stored if details.has_items else none) %}
  {% if details.by %}
    {% do steps.update(by=details.by, groups=basket_sql._step(plan, 'basket_groups', basket_sql._basket_groups(stored, details))) %}
  {% endif %}
  {% if details.products %}
    {% do steps.update(basket_sql._product_steps(plan, stored, details)) %}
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
    {% do steps.update(line_values=basket_sql._step(plan, 'line_values', basket_sql._line_values(items, encoded))) %}
  {% endif %}
  {% do basket_sql._release(plan, spent) %}
  {% do return(basket_sql._without_spoiled_ids(plan, dict(encoded, **steps), stored)) %}
{% endmacro %}


{% macro _no_details() %}
  {% do return({
    'purchases': none, 'by': none, 'groups': none, 'labels': none, 'ancestors': none, 'attributes': none,
    'customers': none, 'line_values': none, 'fisher_test': none,
  }) %}
{% endmacro %}


{# A plan that cannot look at the data gets the check as a step that every table reads. #}
{% macro _without_spoiled_ids(plan, encoded, items) %}
  {% set is_sound = basket_sql._guard(plan, basket_sql._spoiled_ids(encoded.baskets, items)) %}
  {% if basket_sql._row_count(plan, encoded.baskets) is not none %}
    {% do return(encoded) %}
  {% endif %}
  {% set checked = 'select * from %s where %s' % (encoded.item_counts, is_sound) %}
  {% do return(dict(encoded, item_counts=basket_sql._step(plan, 'checked_items', checked))) %}
{% endmacro %}


{# A row is a group. A missing label makes one too, the last. #}
{% macro _basket_groups(lines, details) -%}
select label, cast(row_number() over (order by label is null, {{ basket_sql._dialect('any_type_order', 'label') }}) as integer) as grp
from (select distinct {{ basket_sql._group_label(details.period, details.timezone) }} as label from {{ lines }}) as labels
{%- endmacro %}


{% macro _group_label(period, timezone) %}
  {% set day, time = period | string, basket_sql._local_date('group_value', timezone) %}
  {% if period is none %}
    {% do return('group_value') %}
  {% elif period in ['day', 'week', 'month', 'quarter', 'year'] %}
    {% do return("cast(date_trunc('%s', %s) as date)" % (period, time)) %}
  {% elif day.split('-') | map('length') | list == [4, 2, 2] and day.replace('-', '').isdigit() %}
    {% do return(
      "case when %s < date '%s' then 'before %s' when group_value is not null then 'from %s' end" % (time, day, day, day)
    ) %}
  {% endif %}
  {% do exceptions.raise_compiler_error(
    "period= is 'day', 'week', 'month', 'quarter', 'year' or a date to cut at, such as '2026-04-01', not %r." % (period,)
  ) %}
{% endmacro %}


{# The lines with their grp, which is null for a label that `steps.groups` lacks. #}
{% macro _grouped_lines(lines, details, steps) -%}
{%- if details.by -%}
{%- set label = basket_sql._group_label(details.period, details.timezone) -%}
(
  select lines.*, case when {{ label }} is null then (select max(grp) from {{ steps.groups }} where label is null) else grp end as grp
  from {{ lines }} as lines
  left join {{ steps.groups }} as basket_groups on {{ basket_sql._text('label') }} = {{ basket_sql._text(label) }}
)
{%- else -%}
(select *, 0 as grp from {{ lines }} as lines)
{%- endif -%}
{%- endmacro %}


{# A row is a basket and one of its attributes, as an item. A missing value gives none. #}
{% macro _attribute_lines(lines, details) %}
{%- for column in details.attributes %}
{%- set rule = details.bins.get(column) %}
{%- set value = 'attribute_%d' % loop.index %}
{%- set value = basket_sql._local_date(value, details.timezone) if rule is string and rule != 'values' else value %}
{%- set binning = basket_sql._bins_by_weekday(column) if rule == 'weekday' else basket_sql._segment_binning(column, rule, 'bin') %}
select line_basket as basket, line_grp as grp, {{ basket_sql._literal(column ~ '=') }} || {{ binning.label }} as item
from (
  select distinct line_basket, line_grp, {{ binning.key }} as bin
  from (
    select basket as line_basket, grp as line_grp, {{ value }} as {{ basket_sql._quote(column) }}
    from {{ lines }} as lines
  ) as source
) as bins
where {{ binning.label }} is not null
{{ 'union all' if not loop.last }}
{%- endfor %}
{% endmacro %}


{# Engines differ on Sunday's number, so count from a known Sunday's. #}
{% macro _bins_by_weekday(column) %}
  {% do return({
    'key': "cast(extract(dow from source.%s) - extract(dow from date '2023-01-01') as integer)" % basket_sql._quote(column),
    'label': "substr('SunMonTueWedThuFriSat', 3 * bin + 1, 3)",
  }) %}
{% endmacro %}


{# A row is a basket with a known customer, as a number: those group faster than text. #}
{% macro _basket_customers(lines) -%}
select basket, grp, cast(min(number) as integer) as customer
from {{ lines }} as lines
join (
  select customer, row_number() over (order by {{ basket_sql._dialect('any_type_order', 'customer') }}) as number
  from {{ lines }} as lines
  where {{ basket_sql._known_id('customer') }} is not null
  group by customer
) as numbers using (customer)
group by basket, grp
{%- endmacro %}


{# A row is an item in a basket. Decimals add up the same in any order. #}
{% macro _line_values(lines, encoded) -%}
{%- set amount = 'nullif(%s, %s)' % (basket_sql._dialect('column_as_double', 'line_value'), basket_sql._double("'NaN'")) -%}
select basket, code, sum(cast({{ amount }} as decimal(18, 4))) as line_value
from {{ lines }} as lines
join {{ encoded.item_counts }} as items using (item, grp)
where case when abs({{ amount }}) >= 1e14
  then {{ basket_sql._dialect('fail', "'value= holds ' || line_value || ', which is too large to be an amount. Leave that line out with where=.'") }}
  else true end
group by basket, code
{%- endmacro %}


{# For a table with a row or more for each group: its first column, a join on `grp` and a sort key. #}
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
