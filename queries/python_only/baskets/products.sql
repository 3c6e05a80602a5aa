{# Looks at a lookup table of products, for the notices that Python gives. #}

{# One row: the products in the lines, those that have no value in a column, and one of them. #}
{% macro _unlisted_products(lines, column, details) -%}
with sold as (
  select distinct {{ basket_sql._product_key('item', details) }} as product
  from (select distinct item from {{ lines }} as lines) as items
  where item is not null
)

select count(*), count(*) - count(fact), min(case when fact is null then product end)
from sold
left join ({{ basket_sql._product_facts(column, details) }}) as facts using (product)
{%- endmacro %}


{#
  One row, if one of `columns` may be a level above `level` and yet splits some of its names: that
  column, the number of those names, and the one that is split most.
#}
{% macro _shared_names(products, level, columns) -%}
with per_name as (
  {%- for column in columns %}
  select
    {{ basket_sql._literal(column) }} as above,
    {{ basket_sql._as_text(basket_sql._quote(level)) }} as name,
    count(distinct {{ basket_sql._quote(column) }}) as parents
  from {{ products }} as entries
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
  from per_name
)

select above, shared, name
from splits
where parents > 1 and (shared = 1 or 2 * shared <= names)
order by shared, parents desc, above, name
limit 1
{%- endmacro %}
