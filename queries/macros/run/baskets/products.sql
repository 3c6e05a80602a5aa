{#
  Apply a lookup table of products, by the formulas in baskets/hierarchy.sql. `product_id` is its column
  of the items in the lines, `names` a column to show instead, and `level` the columns to mine at, from
  the finest up. The product itself is a level too, under the name of either of the first two.
#}

{# One row per product and level: the item that it counts as there, and the level's depth. #}
{% macro _product_labels(lines, details) %}
  {% set levels = details.level or [details.product_id] %}
  {% set above, selects = [], [] %}
  {% for level in levels | reverse %}
    {% if level in [details.product_id, details.names] %}
      {% set names = basket_sql._product_facts(details.names or level, details) %}
      {% set facts, prefix = basket_sql._product_names(lines, names, details), '' %}
    {% else %}
      {% set facts, prefix = basket_sql._product_facts(level, details), level ~ '=' if levels[1:] else '' %}
      {% set facts = basket_sql._names_by_parent(facts, above[-1]) if above else facts %}
      {% do above.append(facts) %}
    {% endif %}
    {% do selects.append('select product, %s || fact as item, %d as depth from (%s) as facts' % (
      basket_sql._literal(prefix), loop.revindex, facts
    )) %}
  {% endfor %}
  {% do return(selects | join('\nunion all\n')) %}
{% endmacro %}


{% macro _product_key(column, details) %}
  {% do return(('lower(%s)' if details.fold_case else '%s') % basket_sql._id_text(column)) %}
{% endmacro %}


{#
  The lines with an item in place of each product. One with no label leaves a null item, which keeps
  its basket in N, or with `keep_unknown` stays as it is. Beside attributes, items are text.
#}
{% macro _labelled_lines(lines, details, steps, keep_unknown=false) -%}
{%- set own = basket_sql._as_text('lines.item') -%}
(
  select basket, grp,
  {%- if steps.labels %} {{ 'coalesce(labels.item, %s)' % own if keep_unknown else 'labels.item' }}
  {%- else %} {{ own if details.attributes else 'item' }}
  {%- endif %} as item{{ ', line_value' if details.value }}
  from {{ lines }} as lines
  {%- if steps.labels %}
  left join {{ steps.labels }} as labels on product = {{ basket_sql._product_key('lines.item', details) }}
  {%- endif %}
)
{%- endmacro %}


{# A condition: the column `item` is something to buy, not an attribute or a level above. #}
{% macro _is_product(encoded) -%}
true
  {%- if encoded.attributes %} and item not in (select item from {{ encoded.attributes }}){% endif %}
  {%- if encoded.ancestors %} and item not in (select distinct ancestor from {{ encoded.ancestors }}){% endif %}
{%- endmacro %}
