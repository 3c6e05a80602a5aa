{# The one column that is plainly named as a quantity, whatever its case and punctuation, or none. #}
{% macro _plain_quantity(columns, taken, option, is_required) %}
  {% set names = ['menge', 'quantite', 'quantité', 'cantidad', 'quantita', 'quantità', 'quantidade'] %}
  {% for owner in ['', 'order', 'item', 'line', 'lineitem', 'sale', 'sales', 'product'] %}
    {% for state in ['', 'ordered', 'sold', 'purchased'] %}
      {% do names.extend([owner ~ 'quantity' ~ state, owner ~ 'qty' ~ state]) %}
    {% endfor %}
  {% endfor %}
  {% set found = [] %}
  {% for column in columns if column not in taken %}
    {% set bare %}{% for letter in column | lower if letter.isalnum() %}{{ letter }}{% endfor %}{% endset %}
    {% do found.extend([column] if bare in names else []) %}
  {% endfor %}
  {% if found | length > 1 or (is_required and not found) %}
    {% do basket_sql._refuse("Choose %s= from '%s', or set %s=False." % (option, (found or columns) | join("', '"), option)) %}
  {% endif %}
  {% do return(found[0] if found else none) %}
{% endmacro %}


{#
  The quantity column of a source, or none, for the value `given` to an `option`. As in Python, a
  plainly named one is found. Where the columns cannot be seen, the option must be given.
#}
{% macro _quantity_column(plan, source, basket, item, option, given) %}
  {% if given is string or given is false or not basket or plan.route == 'rehearsal' %}
    {% do return(given if given is string else none) %}
  {% endif %}
  {% set columns = basket_sql._column_names(plan, source) %}
  {% if columns is none and basket_sql._may_be_built_later(source) %}
    {# No table has this column, so the compiled SQL cannot count returns either. #}
    {% do return('compile again once the source is built') %}
  {% elif columns is none %}
    {% do exceptions.raise_compiler_error(
      "The columns of the %s cannot be seen, so returns could count as purchases. " % ('source' if option == 'quantity' else 'carts')
      ~ "Name the column, as in %s='qty', or set %s=False if there is none." % (option, option)
    ) %}
  {% endif %}

  {% set taken = basket_sql._as_list(basket) + basket_sql._as_list(item) %}
  {% set found = basket_sql._plain_quantity(columns, taken, option, given) %}
  {% if found and execute is defined %}
    {% do log("%s: lines with '%s' of 0 or less are not purchases. Set %s=false to keep them." % (model.name, found, option), info=true) %}
  {% endif %}
  {% do return(found) %}
{% endmacro %}
