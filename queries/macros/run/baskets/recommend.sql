{# The steps of recommend and evaluate. baskets/recommend.sql and evaluation.sql hold the formulas. #}

{# Mine the rules to recommend by. Returns the steps that carts are scored with, and the number of itemsets. #}
{% macro _recommender(plan, encoded, settings) %}
  {% set lean = basket_sql._without_unused_details(encoded, settings) %}
  {% set found, rules = basket_sql._mine_rules(plan, lean, dict(settings, top_k=none)) %}
  {% set is_allowed = [
    basket_sql._is_product(encoded),
    'not ' ~ basket_sql._item_is_among(settings.exclude + settings.exclude_consequent),
    settings.require_consequent and basket_sql._item_is_among(settings.require_consequent),
  ] | select | join(' and ') %}
  {% set choices = basket_sql._choices(rules, found.frequent, encoded.item_counts, is_allowed, settings) %}
  {% set choices = basket_sql._step(plan, 'choices', choices) %}
  {% set used = 'select * from %s where id in (select antecedent_id from %s)' % (found.itemsets, choices) %}
  {% set recommender = {
    'choices': choices, 'antecedents': basket_sql._step(plan, 'antecedents', used),
    'frequent': found.frequent, 'itemsets': basket_sql._row_count(plan, found.itemsets),
  } %}
  {% do basket_sql._release(plan, [rules, found.itemsets]) %}
  {% do return(recommender) %}
{% endmacro %}


{#
  Add a step with one row per cart and group: its id (cart), a number (basket) and the codes of its
  known items. Carts take the baskets' details. Without a group of its own, a cart is in every group.
#}
{% macro _encode_carts(plan, encoded, source_lines, details) %}
  {% set stored = basket_sql._step(plan, 'cart_lines', 'select * from %s as lines' % source_lines) %}
  {% set lines = basket_sql._grouped_lines(stored, details, encoded) %}
  {% if encoded.groups and not details.by %}
    {% set lines = '(select lines.*, grp from %s as lines cross join %s as basket_groups)'
      % (stored, encoded.groups) %}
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
  items.basket as cart,
  items.grp,
  row_number() over (order by items.grp, {{ basket_sql._dialect('any_type_order', 'items.basket') }}) as basket,
  {{ basket_sql._dialect('collect_codes', 'code') }} as codes,
  count(code) as size,
  count(name) - count(code) as unknown_lines
from items
left join known using (name, grp)
group by items.basket, items.grp
  {%- endset %}
  {% set carts = basket_sql._step(plan, 'carts', select) %}
  {% do basket_sql._release(plan, [stored]) %}
  {% do return(carts) %}
{% endmacro %}


{# Add a step of each cart's best choices. As one query, this takes PostgreSQL twenty times as long. #}
{% macro _score_carts(plan, choices, antecedents, carts, top_k) %}
  {% set first = basket_sql._step(plan, 'firsts', basket_sql._first_choices(choices, antecedents, carts)) %}
  {% set reach = basket_sql._step(plan, 'reach', basket_sql._cart_reach(first, carts, top_k)) %}
  {% set best = basket_sql._best_choices(choices, first, reach, carts, top_k) %}
  {% set best = basket_sql._step(plan, 'best_choices', best) %}
  {% do basket_sql._release(plan, [first, reach]) %}
  {% do return(best) %}
{% endmacro %}


{# The SELECT of the recommendations for a step of encoded carts. #}
{% macro _recommendations(plan, encoded, recommender, carts, top_k, show_cart=true) %}
  {% set choices, antecedents = recommender.choices, recommender.antecedents %}
  {% set best = basket_sql._score_carts(plan, choices, antecedents, carts, top_k) %}
  {% set used = 'select antecedent_id from %s where priority in (select priority from %s)' % (choices, best) %}
  {% set used = '(select * from %s where id in (%s))' % (antecedents, used) %}
  {% set sides = basket_sql._step(plan, 'sides', basket_sql._item_lists(used, recommender.frequent)) %}
  {% set rows = '(%s)' % basket_sql._suggestions(best, choices, carts, encoded.item_counts, sides) %}
  {% set columns = 'rank, item, reason, antecedent, baskets, confidence, lift' %}
  {% set columns = 'cart, ' ~ columns if show_cart else columns %}
  {% do return(basket_sql._shown_table(encoded, rows, columns, 'basket, rank').select) %}
{% endmacro %}


{% macro _evaluate_table(plan, encoded, settings) %}
  {% set id_text = basket_sql._text(basket_sql._parts_of_id(encoded, 'basket') | join(" || ' ' || ")) %}
  {% set drawn = '(%s)' % basket_sql._drawn_baskets(encoded.baskets, id_text, settings) %}
  {% set training = 'select basket, grp, codes from %s as baskets where not is_held_out' % drawn %}
  {% set mined = basket_sql._recommender(plan, basket_sql._some_baskets(plan, encoded, training), settings) %}
  {% set items = basket_sql._look_up_step(plan, encoded.item_counts, 'code, grp, item') %}
  {% set carts = basket_sql._step(plan, 'held_out_carts', basket_sql._held_out_carts(drawn, items, encoded)) %}
  {% set by_rules = basket_sql._score_carts(plan, mined.choices, mined.antecedents, carts, settings.top_k) %}
  {% set by_sales = basket_sql._score_carts(plan, mined.choices, none, carts, settings.top_k) %}
  {% set scores = basket_sql._step(plan, 'scores', basket_sql._hit_rates(carts, by_rules, by_sales)) %}
  {% set columns = 'method, carts, hits, hit_rate, hit_rate_low, hit_rate_high, mean_reciprocal_rank' %}
  {% do return(basket_sql._shown_table(encoded, scores, columns, 'method desc')) %}
{% endmacro %}
