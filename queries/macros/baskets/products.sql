{#
  A lookup table of products. `product_id` is its column of the items in the lines, `names` a column
  to show instead, and `level` the columns to mine at, from the finest up. The product itself is a
  level too, under the name of either of the first two.
#}
{% macro _product_steps(plan, lines, details) %}
  {% set labels = basket_sql._step(plan, 'product_labels', basket_sql._product_labels(lines, details)) %}
  {% if details.level | length < 2 %}
    {% do return({'labels': labels}) %}
  {% endif %}
  {% set ancestors -%}
select distinct lower_level.item, upper_level.item as ancestor
from {{ labels }} as lower_level
join {{ labels }} as upper_level on upper_level.product = lower_level.product and upper_level.depth > lower_level.depth
  {%- endset %}
  {% do return({'labels': labels, 'ancestors': basket_sql._step(plan, 'ancestors', ancestors)}) %}
{% endmacro %}


{# Ids are compared as text, since a text file and a typed table may hold the same ones. #}
{% macro _product_key(column, details) %}
  {% set key = basket_sql._id_text(column) %}
  {% do return('lower(%s)' % key if details.get('fold_case') else key) %}
{% endmacro %}


{# A row is a product and the item that it counts as at one level. #}
{% macro _product_labels(lines, details) -%}
{%- set levels = details.level or [details.product_id] -%}
{#- Later queries read the user's table, which may well be named products. -#}
with basket_sql_products as (
  select product, min({{ basket_sql._dialect('binary_order', 'id') }}) as id
  from (
    select distinct {{ basket_sql._product_key('item', details) }} as product, {{ basket_sql._id_text('item') }} as id from {{ lines }}
    union all
    select {{ basket_sql._product_key(basket_sql._quote(details.product_id), details) }}, {{ basket_sql._id_text(basket_sql._quote(details.product_id)) }}
    from {{ details.products }} as lookup
  ) as ids
  where product is not null
  group by product
)
{% for level in levels %}
{%- if level in [details.product_id, details.names] %}
{#- Products with one name stay apart, by their ids. #}
select product, case when count(*) over (partition by name) > 1 then name || ' (' || id || ')' else name end as item, {{ loop.index }} as depth
from (
  select product, id, coalesce(fact, id) as name
  from basket_sql_products
  left join {{ basket_sql._product_fact(details.names or level, details) }} as facts using (product)
) as names
{%- else %}
select product, {{ basket_sql._literal(level ~ '=') ~ ' || ' if levels | length > 1 }}fact as item, {{ loop.index }} as depth
from {{ basket_sql._distinct_facts(levels[loop.index0:], details) }} as facts
{%- endif %}
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}


{#
  A row is a product and its value at the first of `levels`. A name that stands under several of the
  next level's is several items, such as PREMIUM (BACON) and PREMIUM (ICE CREAM).
#}
{% macro _distinct_facts(levels, details) -%}
{%- if not levels[1:] -%}
{{ basket_sql._product_fact(levels[0], details) }}
{%- else -%}
(
  select
    product,
    own.fact || case when min(above.fact) over same_name <> max(above.fact) over same_name
      then coalesce(' (' || above.fact || ')', '') else '' end as fact
  from {{ basket_sql._product_fact(levels[0], details) }} as own
  left join {{ basket_sql._distinct_facts(levels[1:], details) }} as above using (product)
  window same_name as (partition by own.fact)
)
{%- endif -%}
{%- endmacro %}


{#
  A row, if one of `columns` may be a level above `level` and yet splits some of its names: that
  column, the number of those names, and the one that is split most.
#}
{% macro _shared_names(lookup, level, columns) -%}
with parents as (
  {%- for column in columns %}
  select
    {{ basket_sql._literal(column) }} as above,
    {{ basket_sql._as_text(basket_sql._quote(level)) }} as name,
    count(distinct {{ basket_sql._quote(column) }}) as parents
  from {{ lookup }} as entries
  where {{ basket_sql._quote(level) }} is not null
  group by {{ basket_sql._quote(level) }}
  {{ 'union all' if not loop.last }}
  {%- endfor %}
),

splits as (
  select
    *,
    count(*) over (partition by above) as names,
    count(case when parents > 1 then 1 end) over (partition by above) as shared
  from parents
)

select above, shared, name
from splits
where parents > 1 and (shared = 1 or 2 * shared <= names)
order by shared, parents desc, above, name
limit 1
{%- endmacro %}


{# A row is a product and its value in a column: the commonest, if the lookup has several. #}
{% macro _product_fact(column, details) -%}
(
  select product, fact
  from (
    select product, fact, row_number() over (partition by product order by count(*) desc, {{ basket_sql._dialect('binary_order', 'fact') }}) as place
    from (
      select {{ basket_sql._product_key(basket_sql._quote(details.product_id), details) }} as product, {{ basket_sql._as_text(basket_sql._quote(column)) }} as fact
      from {{ details.products }} as lookup
    ) as entries
    where fact is not null
    group by product, fact
  ) as ranked
  where place = 1
)
{%- endmacro %}


{#
  A row is a basket and an item, in place of a product. One with no label leaves a null item, which
  keeps its basket in N, or with `keep_unknown` stays as it is. Beside attributes, items are text.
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


{# A row is the id of a pair that says nothing: an item and its ancestor. #}
{% macro _related_pairs(encoded) -%}
select {{ basket_sql._dialect('exclusive_or', basket_sql._item_id('grp', 'item'), basket_sql._item_id('grp', 'ancestor')) }} as id
from {{ encoded.item_counts }} as items
join {{ encoded.ancestors }} as ancestors using (item)
{%- endmacro %}


{# A condition: the column `item` is something to buy, not an attribute or a level above. #}
{% macro _is_product(encoded) -%}
true
  {%- if encoded.attributes %} and item not in (select item from {{ encoded.attributes }}){% endif %}
  {%- if encoded.ancestors %} and item not in (select distinct ancestor from {{ encoded.ancestors }}){% endif %}
{%- endmacro %}


{# One row: the products in the lines, those that the lookup does not describe, and one of them. #}
{% macro _unlisted_products(lines, details) -%}
select count(*), count(*) - count(fact), min(case when fact is null then product end)
from (select distinct {{ basket_sql._product_key('item', details) }} as product from {{ lines }} as lines where item is not null) as sold
left join {{ basket_sql._product_fact(details.level[-1] if details.level else details.names, details) }} as facts using (product)
{%- endmacro %}
