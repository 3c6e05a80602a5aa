{#
  Constraints name items of which a rule, one of its sides or an itemset must hold at least one
  (require=), or must hold none (exclude=). They only hide rows, and never change a count or a measure.

  Each constraint is one EXISTS or NOT EXISTS over the items of a side.
#}

{# One row per rule or itemset that meets every constraint. #}
{% macro _meeting_constraints(candidates, itemsets, frequent_items, constraints) -%}
select *
from {{ candidates }} as candidates
{%- for constraint in constraints %}
{{ 'where' if loop.first else 'and' }} {{ 'exists' if constraint.is_required else 'not exists' }} (
  select 1
  from {{ basket_sql._dialect('unnested', itemsets, 'codes', 'code') }} as members
  where members.id = candidates.{{ constraint.side }}
    and code in (select code from {{ frequent_items }} where {{ constraint.is_named }})
)
{%- endfor %}
{%- endmacro %}


{# One row per basket that holds a required item. No other basket can hold an itemset that does. #}
{% macro _baskets_with(baskets, item_counts, is_required) -%}
select *
from {{ baskets }} as baskets
where exists (
  select 1
  from {{ basket_sql._dialect('unnested', baskets, 'codes', 'code') }} as lines
  where lines.basket = baskets.basket
    and lines.grp = baskets.grp
    and code in (select code from {{ item_counts }} where {{ is_required }})
)
{%- endmacro %}
