{#
  Mine the rules to recommend by. Returns the names of two steps: `antecedents`, and `choices`, in
  which a row is a rule or a best seller. A best seller is a rule from the empty set, whose id is 0,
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
    antecedent_id, code, baskets,
    {{ basket_sql._measure('confidence') }} as confidence,
    {{ basket_sql._measure('lift') }} as lift,
    grp,
    row_number() over (order by {{ basket_sql._rule_order(settings) }}) as priority
  from {{ rules }} as rules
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
  {% do basket_sql._release(plan, [rules, found.itemsets]) %}
  {% do return({'choices': choices, 'antecedents': antecedents, 'frequent': found.frequent}) %}
{% endmacro %}


{#
  Add a step in which a row is a cart in a group: its id (cart), a number (basket) and the codes of
  its known items. Carts take the baskets' details. Without a group of its own, a cart is in each.
#}
{% macro _encode_carts(plan, encoded, source_lines, details) %}
  {% set stored = basket_sql._step(plan, 'cart_lines', 'select * from %s as lines' % source_lines) %}
  {% set lines = basket_sql._grouped_lines(stored, details, encoded) %}
  {% if 'groups' in encoded and not details.by %}
    {% set lines = '(select lines.*, grp from %s as lines cross join %s as basket_groups)' % (stored, encoded.groups) %}
  {% endif %}
  {% set name = basket_sql._product_key('item', details) %}
  {% set select -%}
with items as (
  select basket, grp, {{ name }} as name
  from {{ basket_sql._labelled_lines(lines, details, encoded, keep_unknown=true) }} as items
  {%- if details.attributes %}
  union all
  select basket, grp, {{ name }} from ({{ basket_sql._attribute_lines(lines, details) }}) as attributes
  {%- endif %}
),

known as (select {{ name }} as name, grp, code from {{ encoded.item_counts }})

select
  basket as cart,
  grp,
  row_number() over (order by grp, {{ basket_sql._any_type_order('basket') }}) as basket,
  {{ basket_sql._collect_codes('code') }} as codes,
  count(name) - count(code) as unknown_lines
from items
left join known using (name, grp)
group by basket, grp
  {%- endset %}
  {% set carts = basket_sql._step(plan, 'carts', select) %}
  {% do basket_sql._release(plan, [stored]) %}
  {% do return(carts) %}
{% endmacro %}


{# Add a step in which a row is a cart (basket), a rank, an item's code and the choice behind it. #}
{% macro _best_choices(plan, recommender, carts, top_k, use_rules=true) %}
  {% set select -%}
with contents as (select basket, {{ basket_sql._each('codes') }} as code from {{ carts }}),

{#- Even if the cart has all that an antecedent suggests first, this many of its choices suffice. #}
depths as (
  select basket, grp, {{ top_k }} + coalesce(size, 0) as depth
  from {{ carts }} as carts
  left join (select basket, count(*) as size from contents group by basket) as sizes using (basket)
),

matches as (
  select basket, 0 as antecedent_id from {{ carts }}
  {%- if use_rules %}
  union all
  select basket, id from ({{ basket_sql._holdings(recommender.antecedents, carts) }}) as holdings
  {%- endif %}
),

suggestions as (
  select basket, code, min(priority) as priority
  from matches
  join depths using (basket)
  join {{ recommender.choices }} as choices using (grp, antecedent_id)
  where place <= depth and place <= (select max(depth) from depths)
  group by basket, code
),

ranked as (
  select *, row_number() over (partition by basket order by priority) as rank
  from suggestions
  where not exists (select 1 from contents where contents.basket = suggestions.basket and contents.code = suggestions.code)
)

select * from ranked where rank <= {{ top_k }}
  {%- endset %}
  {% do return(basket_sql._step(plan, 'best_choices', select)) %}
{% endmacro %}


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
