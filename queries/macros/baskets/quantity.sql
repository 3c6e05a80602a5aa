{# The columns that are plainly named as a quantity, whatever their case and punctuation. #}
{% macro _plain_quantities(columns) %}
  {% set names = ['menge', 'quantite', 'quantité', 'cantidad', 'quantita', 'quantità', 'quantidade'] %}
  {% for owner in ['', 'order', 'item', 'line', 'sale', 'sales', 'product'] %}
    {% for state in ['', 'ordered', 'sold', 'purchased'] %}
      {% do names.extend([owner ~ 'quantity' ~ state, owner ~ 'qty' ~ state]) %}
    {% endfor %}
  {% endfor %}
  {% set found = [] %}
  {% for column in columns %}
    {% set bare %}{% for letter in column | lower if letter.isalnum() %}{{ letter }}{% endfor %}{% endset %}
    {% do found.extend([column] if bare in names else []) %}
  {% endfor %}
  {% do return(found) %}
{% endmacro %}


{# The quantity column of a dbt model's source, where the model names none. #}
{% macro _found_quantity(plan, source, basket, item, reading, quietly=false) %}
  {% set is_a_line_a_row = basket and not (reading.get('sep') or reading.get('lists')) %}
  {% if execute is not defined or plan.route == 'rehearsal' or not is_a_line_a_row %}
    {% do return(none) %}
  {% endif %}
  {% set types = basket_sql._column_types_of(plan, source) %}
  {% set found = basket_sql._plain_quantities(types | reject('in', basket_sql._as_list(basket) + [item])) %}
  {% set numbers = '(?i)[a-z]*(int|integer|float|double|real|numeric|decimal)( precision|[(0-9, )]*)' %}
  {% if found | length == 1 and modules.re.fullmatch(numbers, types[found[0]]) %}
    {% do log('%s: lines with %r of 0 or less are not purchases. Set quantity=false to keep them.' % (model.name, found[0]), info=true) %}
    {% do return(found[0]) %}
  {% endif %}

  {% set doubt = 'the columns of the source cannot be seen' if not types
    else 'any of %s could be the quantity' % found | join(', ') if found | length > 1
    else '%s is not stored as a number' % found[0] if found else none %}
  {% if reading.get('quantity') is true and not quietly %}
    {% do exceptions.raise_compiler_error("Name the column, as in quantity='qty': %s." % (doubt or 'none is plainly named so')) %}
  {% elif doubt and not quietly %}
    {% do log("%s: %s, so returns count as purchases. Set quantity='column', or quantity=false." % (model.name, doubt), info=true) %}
  {% endif %}
  {% do return(none) %}
{% endmacro %}


{#
  A source's columns, {name: type}. A chain is also rendered before its sources are built or
  readable, so it asks only the catalogue, which knows tables and views.
#}
{% macro _column_types_of(plan, source) %}
  {% set types = {} %}
  {% if plan.route == 'staged' %}
    {% set select = basket_sql._with_one_alias('select * from %s as source limit 0' % (source,)) %}
    {% for column in adapter.get_column_schema_from_query(basket_sql._with_ephemerals(select)) %}
      {% do types.update({column.name: column.dtype}) %}
    {% endfor %}
  {% elif source is not string and not source.is_cte and invocation_args_dict.get('introspect', true) %}
    {% set select -%}
      select column_name, data_type from information_schema.columns
      where lower(table_catalog || '.' || table_schema || '.' || table_name)
        = lower({{ basket_sql._literal([source.database, source.schema, source.identifier] | join('.')) }})
    {%- endset %}
    {% for name, type in adapter.execute(select, fetch=true)[1] %}
      {% do types.update({name: type}) %}
    {% endfor %}
  {% endif %}
  {% do return(types) %}
{% endmacro %}
