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
{% macro _found_quantity(plan, source, basket, item, quietly=false) %}
  {% if execute is not defined or plan.route == 'rehearsal' or not basket %}
    {% do return(none) %}
  {% endif %}
  {% set columns = basket_sql._source_columns(plan, source) %}
  {% set found = basket_sql._plain_quantities(columns | reject('in', basket_sql._as_list(basket) + [item])) %}
  {% if found | length == 1 %}
    {% do log('%s: lines with %r of 0 or less are not purchases. Set quantity=false to keep them.' % (model.name, found[0]), info=true) %}
    {% do return(found[0]) %}
  {% elif (found or not columns) and not quietly %}
    {% do log("%s: %s, so returns count as purchases. Set quantity='column', or quantity=false." % (
      model.name, 'any of %s could be the quantity' % found | join(', ') if found else 'the columns of the source cannot be seen'
    ), info=true) %}
  {% endif %}
  {% do return(none) %}
{% endmacro %}
