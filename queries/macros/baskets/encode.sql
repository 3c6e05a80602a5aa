{#
  Mining starts by turning order lines into baskets. Each item gets a small number, its code, and each
  basket becomes a sorted list of codes, in which an item counts once however many lines it has.

  `grp` numbers the groups of by=, each of which has baskets, items and a total of its own. Lines have
  that column only if they are `grouped`. Otherwise everything is in group 0.
#}

{# One row per item, with its code: 0 for the item with the most lines. #}
{% macro _item_codes(lines, grouped) -%}
{%- set ties = basket_sql._dialect('any_type_order', 'item') ~ (', grp' if grouped else '') -%}
select
  item, {{ 'grp' if grouped else '0 as grp' }}, count(*) as source_lines,
  cast(row_number() over (order by count(*) desc, {{ ties }}) - 1 as integer) as code
from {{ lines }} as lines
where item is not null
group by item{{ ', grp' if grouped }}
{%- endmacro %}


{# One row per basket, with its sorted codes. #}
{% macro _coded_baskets(lines, item_codes, grouped) -%}
select
  basket, {{ 'grp' if grouped else '0 as grp' }},
  {{ basket_sql._dialect('collect_codes', 'code') }} as codes
from {{ lines }} as lines
left join {{ item_codes }} as item_codes using (item{{ ', grp' if grouped }})
group by basket{{ ', grp' if grouped }}
{%- endmacro %}


{#
  One row per item, with the number of baskets that hold it and of all baskets in its group (total).

  `pairings` counts the commoner items in those baskets: the work of finding the item's pairs.
  With `keep_total`, the items bring a total of their own.
#}
{% macro _item_counts(baskets, items, keep_total=false) -%}
select items.*, baskets, pairings{{ ', total' if not keep_total }}
from {{ items }} as items
join (
  select code, count(*) as baskets, cast(sum(commoner) as bigint) as pairings
  from {{ basket_sql._dialect('unnested_in_order', baskets, 'codes', 'code', 'commoner') }} as lines
  group by code
) as counts using (code)
{%- if not keep_total %}
join (select grp, count(*) as total from {{ baskets }} as baskets group by grp) as totals using (grp)
{%- endif %}
{%- endmacro %}
