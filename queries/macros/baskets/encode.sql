{#
  Encode lines once, for searches at any threshold. Returns the names of two steps, `baskets` and
  `item_counts`, and the `threads` to spread work over.

  With `grouped`, the lines have a group number, grp, and each group has baskets, items and an N
  of its own. Otherwise all are in group 0.
#}
{% macro _encode_baskets(plan, lines, grouped=false) %}
  {% set threads = basket_sql._dialect('threads', plan) %}
  {% set codes = basket_sql._step(plan, 'item_codes', basket_sql._item_codes(lines, grouped)) %}
  {% set baskets = basket_sql._step(plan, 'baskets', basket_sql._coded_baskets(lines, codes, grouped)) %}
  {% set counts = basket_sql._item_counts(basket_sql._spread(plan, baskets, threads), codes) %}
  {% set counts = basket_sql._step(plan, 'item_counts', counts) %}
  {% do basket_sql._release(plan, [codes]) %}
  {% do return(dict(basket_sql._no_details(), baskets=baskets, item_counts=counts, threads=threads)) %}
{% endmacro %}


{# A row is an item and its code, from 0 for the item with the most lines. #}
{% macro _item_codes(lines, grouped) -%}
select
  item,
  {{ 'grp' if grouped else '0 as grp' }},
  cast(row_number() over (
    order by count(*) desc, {{ basket_sql._dialect('any_type_order', 'item') }}{{ ', grp' if grouped }}
  ) - 1 as integer) as code,
  count(*) as source_lines
from {{ lines }} as lines
where item is not null
group by item{{ ', grp' if grouped }}
{%- endmacro %}


{# A row is a basket and its sorted codes. #}
{% macro _coded_baskets(lines, item_codes, grouped) -%}
select
  basket,
  {{ 'grp' if grouped else '0 as grp' }},
  {{ basket_sql._dialect('collect_codes', 'code') }} as codes
from {{ lines }} as lines
left join {{ item_codes }} as item_codes using (item{{ ', grp' if grouped }})
group by basket{{ ', grp' if grouped }}
{%- endmacro %}


{#
  A row is an item, with the baskets that hold it and all baskets of its group (total).
  `pairings` counts the commoner items in those baskets: the work of finding the item's pairs.
#}
{% macro _item_counts(baskets, item_codes) -%}
with counts as (
  select code, count(*) as baskets, cast(sum(commoner) as bigint) as pairings
  from (select {{ basket_sql._dialect('each_counted', 'codes', 'code', 'commoner') }} from {{ baskets }} as baskets) as lines
  group by code
),

totals as (select grp, count(*) as total from {{ baskets }} as baskets group by grp)

select code, item, grp, baskets, pairings, total, source_lines
from {{ item_codes }} as item_codes
join counts using (code)
join totals using (grp)
{%- endmacro %}
