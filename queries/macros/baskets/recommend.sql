{#
  Recommending. A rule applies to a cart if the cart holds its whole antecedent and lacks its consequent.
  The cart is offered the consequents of the best rules that apply, each item once. If those are too few,
  best sellers fill the list.

  Both are called choices. A best seller is a rule whose antecedent is the empty set, with the id 0,
  which every cart holds. `priority` numbers all choices from the best, and `place` those of one antecedent.

  Joining each cart to every choice that applies would be slow, and few can matter. The first choice of
  each antecedent gives a cart a rough list, and no choice below the end of that list can make the true
  one. Nor can a choice whose place is past top_k plus the size of the cart.
#}

{# One row per choice: the rules in their order, and then the best sellers. #}
{% macro _choices(rules, frequent_items, item_counts, is_allowed, settings) -%}
with products as (
  select *
  from {{ item_counts }}
  where {{ is_allowed }}
),

choices as (
  select
    antecedent_id, code, baskets, confidence, lift, grp,
    row_number() over (order by {{ basket_sql._rule_order(settings) }}) as priority
  from {{ basket_sql._measured(rules, [settings.rank_by]) }} as rules
  join (select id as consequent_id, code from {{ frequent_items }}) as consequents using (consequent_id)
  where code in (select code from products)
  union all
  select
    0, code, baskets, {{ basket_sql._double('baskets') }} / total, null, grp,
    (select count(*) from {{ rules }}) + row_number() over (order by baskets desc, code)
  from products
)

select *, row_number() over (partition by grp, antecedent_id order by priority) as place
from choices
{%- endmacro %}


{# One row per cart (basket) and antecedent that it holds, with that antecedent's first choice. #}
{% macro _first_choices(choices, antecedents, carts) -%}
with held as (
  select basket, grp, 0 as id from {{ carts }}
  {%- if antecedents %}
  union all
  select basket, grp, id from ({{ basket_sql._holdings(antecedents, carts) }}) as holdings
  {%- endif %}
)

select basket, antecedent_id, code, priority
from held
join {{ choices }} as choices on choices.grp = held.grp and antecedent_id = id and place = 1
{%- endmacro %}


{# One row per cart, with the last place and the last priority that can matter to it. #}
{% macro _cart_reach(first_choices, carts, top_k) -%}
with rough_ends as (
  select basket, priority
  from ({{ basket_sql._ranked_items(first_choices, carts) }}) as rough
  where rank = {{ top_k }}
)

select basket, grp, {{ top_k }} + size as last_place, coalesce(priority, {{ 2 ** 62 }}) as last_priority
from {{ carts }} as carts
left join rough_ends using (basket)
{%- endmacro %}


{# One row per cart and rank up to top_k, with an item's code and the priority of the choice behind it. #}
{% macro _best_choices(choices, first_choices, reach, carts, top_k) -%}
with near_antecedents as (
  select basket, grp, antecedent_id, last_place, last_priority
  from {{ first_choices }} as first_choices
  join {{ reach }} as reach using (basket)
  where priority <= last_priority
),

near_choices as (
  select basket, code, priority
  from near_antecedents
  join {{ choices }} as choices using (grp, antecedent_id)
  where priority <= last_priority
    and place <= last_place
    and place <= (select max(last_place) from {{ reach }})
)

select *
from ({{ basket_sql._ranked_items('near_choices', carts) }}) as ranked
where rank <= {{ top_k }}
{%- endmacro %}


{# One row per cart and item that it lacks, ranked by the item's best choice. #}
{% macro _ranked_items(choices, carts) -%}
select basket, code, priority, row_number() over (partition by basket order by priority) as rank
from (
  select basket, code, min(priority) as priority
  from {{ choices }}
  group by basket, code
) as suggested
where not exists (
  select 1
  from {{ basket_sql._dialect('unnested', carts, 'codes', 'code') }} as contents
  where contents.basket = suggested.basket and contents.code = suggested.code
)
{%- endmacro %}


{# One row per item to suggest for a cart, with the rule behind it. #}
{% macro _suggestions(best_choices, choices, carts, item_counts, sides) -%}
select
  choices.grp,
  basket,
  cart,
  rank,
  item,
  case when antecedent_id = 0 then 'best seller' else 'rule' end as reason,
  sides.items as antecedent,
  choices.baskets,
  confidence,
  lift
from {{ best_choices }} as best
join {{ carts }} as carts using (basket)
join {{ choices }} as choices using (priority, code)
join {{ item_counts }} as item_counts using (code)
left join {{ sides }} as sides on sides.id = antecedent_id
{%- endmacro %}
