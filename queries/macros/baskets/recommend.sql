{#
  Mine the rules to recommend by. Returns the number of `itemsets`, and the steps `frequent`,
  `antecedents` and `choices`. A choice is a rule or a best seller. A best seller is a rule from the empty set, whose id is 0,
  and comes after every other. `priority` orders all choices, and `place` those of one antecedent.
#}
{% macro _recommender(plan, encoded, settings) %}
  {% set found, rules = basket_sql._mine_rules(plan, basket_sql._without_unused_details(encoded, settings), dict(settings, top_k=none)) %}
  {% set is_allowed -%}
    {{ basket_sql._is_product(encoded) }} and not {{ basket_sql._item_is_among(settings.exclude + settings.exclude_consequent) }}
    {%- if settings.require_consequent %} and {{ basket_sql._item_is_among(settings.require_consequent) }}{% endif %}
  {%- endset %}
  {% set choices -%}
with products as (select * from {{ encoded.item_counts }} where {{ is_allowed }}),

choices as (
  select
    antecedent_id, code, baskets, confidence, lift, grp,
    row_number() over (order by {{ basket_sql._rule_order(settings) }}) as priority
  from {{ basket_sql._measured(rules, [settings.rank_by]) }} as rules
  join (select id as consequent_id, code from {{ found.frequent }}) as consequents using (consequent_id)
  where code in (select code from products)

  union all

  select
    0, code, baskets, {{ basket_sql._double('baskets') }} / total, null, grp,
    (select count(*) from {{ rules }}) + row_number() over (order by baskets desc, code)
  from products
)

select *, row_number() over (partition by grp, antecedent_id order by priority) as place from choices
  {%- endset %}
  {% set choices = basket_sql._step(plan, 'choices', choices) %}
  {% set antecedents = 'select id, length, codes from %s where id in (select antecedent_id from %s)' % (found.itemsets, choices) %}
  {% set antecedents = basket_sql._step(plan, 'antecedents', antecedents) %}
  {% set size = basket_sql._row_count(plan, found.itemsets) %}
  {% do basket_sql._release(plan, [rules, found.itemsets]) %}
  {% do return({'choices': choices, 'antecedents': antecedents, 'frequent': found.frequent, 'itemsets': size}) %}
{% endmacro %}


{#
  Add a step in which a row is a cart in a group: its id (cart), a number (basket) and the codes of
  its known items. Carts take the baskets' details. Without a group of its own, a cart is in each.
#}
{% macro _encode_carts(plan, encoded, source_lines, details) %}
  {% set stored = basket_sql._step(plan, 'cart_lines', 'select * from %s as lines' % source_lines) %}
  {% set lines = basket_sql._grouped_lines(stored, details, encoded) %}
  {% if encoded.groups and not details.by %}
    {% set lines = '(select lines.*, grp from %s as lines cross join %s as basket_groups)' % (stored, encoded.groups) %}
  {% endif %}
  {% set name = basket_sql._product_key('item', details) %}
  {% set select -%}
with items as (
  select basket, grp, {{ name }} as name
  from {{ basket_sql._labelled_lines(lines, details, encoded, keep_unknown=true) }} as items
  {%- if encoded.ancestors %}
  -- An item that is given by name, not by id, brings its higher levels too.
  union all
  select basket, grp, {{ basket_sql._product_key('ancestor', details) }}
  from (select basket, grp, {{ name }} as name from {{ lines }} as lines) as named
  join {{ encoded.ancestors }} as ancestors on {{ name }} = name
  where not exists (select 1 from {{ encoded.labels }} as labels where product = name)
  {%- endif %}
  {%- if details.attributes %}
  union all
  select basket, grp, {{ name }} from ({{ basket_sql._attribute_lines(lines, details) }}) as attributes
  {%- endif %}
),

known as (select {{ name }} as name, grp, code from {{ encoded.item_counts }})

select
  basket as cart,
  grp,
  row_number() over (order by grp, {{ basket_sql._dialect('any_type_order', 'basket') }}) as basket,
  {{ basket_sql._dialect('collect_codes', 'code') }} as codes,
  count(code) as size,
  count(name) - count(code) as unknown_lines
from items
left join known using (name, grp)
group by basket, grp
  {%- endset %}
  {% set carts = basket_sql._step(plan, 'carts', select) %}
  {% do basket_sql._release(plan, [stored]) %}
  {% do return(carts) %}
{% endmacro %}


{#
  Add a step in which a row is a cart (basket), a rank, an item's code and the choice behind it.

  Few choices can matter. Each antecedent's first gives a cart a rough list, and no choice below
  the end of that list can make the true one. Nor can one past top_k more than the cart holds.
#}
{% macro _best_choices(plan, recommender, carts, top_k, use_rules=true) %}
  {% set matches -%}
with matches as (
  select basket, grp, 0 as id from {{ carts }}
  {%- if use_rules %}
  union all
  select basket, grp, id from ({{ basket_sql._holdings(recommender.antecedents, carts) }}) as holdings
  {%- endif %}
)

select basket, antecedent_id, code, priority
from matches
join {{ recommender.choices }} as choices on choices.grp = matches.grp and antecedent_id = id and place = 1
  {%- endset %}
  {% set matches = basket_sql._step(plan, 'matches', matches) %}

  {% set reach -%}
select basket, grp, {{ top_k }} + size as depth, coalesce(priority, {{ 2 ** 62 }}) as last_priority
from {{ carts }} as carts
left join (select * from ({{ basket_sql._ranked_choices(matches, carts) }}) as rough where rank = {{ top_k }}) as ends using (basket)
  {%- endset %}
  {% set reach = basket_sql._step(plan, 'reach', reach) %}

  {% set choices -%}
(
  select basket, choices.code, choices.priority
  from (select * from {{ matches }} as matches join {{ reach }} as reach using (basket) where priority <= last_priority) as near
  join {{ recommender.choices }} as choices using (grp, antecedent_id)
  where choices.priority <= last_priority and place <= depth and place <= (select max(depth) from {{ reach }})
)
  {%- endset %}
  {% set best = 'select * from (%s) as ranked where rank <= %d' % (basket_sql._ranked_choices(choices, carts), top_k) %}
  {% set best = basket_sql._step(plan, 'best_choices', best) %}
  {% do basket_sql._release(plan, [matches, reach]) %}
  {% do return(best) %}
{% endmacro %}


{# A row is an item that a cart lacks, ranked by the best of its choices. #}
{% macro _ranked_choices(choices, carts) -%}
select basket, code, priority, row_number() over (partition by basket order by priority) as rank
from (select basket, code, min(priority) as priority from {{ choices }} as choices group by basket, code) as suggested
where not exists (
  select 1 from (select basket, {{ basket_sql._dialect('each', 'codes') }} as code from {{ carts }}) as contents
  where contents.basket = suggested.basket and contents.code = suggested.code
)
{%- endmacro %}


{# A row is an item to suggest for a cart, with the rule behind it. #}
{% macro _recommendations(plan, encoded, recommender, carts, top_k, show_cart=true) %}
  {% set best = basket_sql._best_choices(plan, recommender, carts, top_k) %}
  {% set used -%}
(
  select * from {{ recommender.antecedents }}
  where id in (select antecedent_id from {{ recommender.choices }} where priority in (select priority from {{ best }}))
)
  {%- endset %}
  {% set sides = basket_sql._step(plan, 'sides', basket_sql._item_lists(used, recommender.frequent)) %}
  {% set group = basket_sql._group_clauses(encoded) %}
  {% set select -%}
select
  {{ group.column }}{{ 'cart,' if show_cart }}
  rank,
  item,
  case when antecedent_id = 0 then 'best seller' else 'rule' end as reason,
  sides.items as antecedent,
  baskets,
  confidence,
  lift
from {{ best }} as best
join (select basket, cart from {{ carts }}) as carts using (basket)
join {{ recommender.choices }} as choices using (priority, code){{ group.join }}
join (select code, item from {{ encoded.item_counts }}) as items using (code)
left join (select id, items from {{ sides }}) as sides on sides.id = antecedent_id
order by basket, rank
  {%- endset %}
  {% do return(select) %}
{% endmacro %}
