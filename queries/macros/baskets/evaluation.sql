{#
  A row is a way to recommend, with its score on held-out baskets. Each of those with two products
  or more has one hidden, and the rest is the cart. Rules and best sellers come from the others.
#}
{% macro _evaluate_table(plan, encoded, settings) %}
  {% set key = "'%d ' || %s" % (settings.seed, basket_sql._text('basket')) %}
  {% set is_held_out = '%s %% 1000000 < %d' % (basket_sql._hash(key), (settings.holdout * 1000000) | round) %}
  {% set training = basket_sql._some_baskets(plan, encoded, 'select * from %s where not %s' % (encoded.baskets, is_held_out)) %}
  {% set recommender = basket_sql._recommender(plan, training, settings) %}
  {% set carts = basket_sql._step(plan, 'held_out_carts', basket_sql._held_out_carts(plan, encoded, is_held_out, key)) %}

  {% set group = basket_sql._group_clauses(encoded) %}
  {% set scores -%}
    {%- for method in ['rules', 'best sellers'] %}
select
  grp,
  '{{ method }}' as method,
  count(*) as carts,
  count(rank) as hits,
  avg(coalesce({{ basket_sql._double(1) }} / rank, 0)) as mean_reciprocal_rank
from {{ carts }} as carts
left join {{ basket_sql._best_choices(plan, recommender, carts, settings.top_k, use_rules=loop.first) }} as best
  on best.basket = carts.basket and best.code = hidden
group by grp
{{ 'union all' if not loop.last }}
    {%- endfor %}
  {%- endset %}
  {% set scores = basket_sql._step(plan, 'scores', scores) %}
  {% set select -%}
select
  {{ group.column }}method,
  carts,
  hits,
  {{ basket_sql._double('hits') }} / carts as hit_rate,
  hit_rate_low,
  hit_rate_high,
  mean_reciprocal_rank
from ({{ basket_sql._with_wilson_interval(scores, 'hits', 'carts', 'hit_rate') }}) as scores{{ group.join }}
order by {{ group.order }}method desc
  {%- endset %}
  {% do return({'select': select, 'rows': scores}) %}
{% endmacro %}


{# A row is a held-out basket: the code that is hidden, and the others but for levels that only it brings. #}
{% macro _held_out_carts(plan, encoded, is_held_out, key) -%}
with lines as (
  select basket, items.grp, code, item
  from (select basket, {{ basket_sql._dialect('each', 'codes') }} as code from {{ encoded.baskets }} where {{ is_held_out }}) as held_out
  join {{ basket_sql._look_up_step(plan, encoded.item_counts, 'code, grp, item') }} as items using (code)
),

shuffled as (
  select
    *,
    count(*) over (partition by basket, grp) as products,
    row_number() over (partition by basket, grp order by {{ basket_sql._hash(key ~ " || ' ' || " ~ basket_sql._text('item')) }}) as place
  from lines
  where {{ basket_sql._is_product(encoded) }}
),

hidden as (select basket, grp, code as hidden from shuffled where place = 1 and products > 1)

select
  row_number() over (order by grp, {{ basket_sql._text('basket') }}) as basket,
  grp,
  hidden,
  {{ basket_sql._dialect('collect_codes', 'code') }} as codes,
  count(*) as size
from lines
join hidden using (basket, grp)
where code <> hidden
{%- if encoded.ancestors %}
  and not exists (
    select 1 from (
      select basket, grp, ancestor from shuffled join {{ encoded.ancestors }} as ancestors using (item)
      group by basket, grp, ancestor
      having max(place) = 1
    ) as lost
    where lost.basket = lines.basket and lost.grp = lines.grp and ancestor = lines.item
  )
{%- endif %}
group by basket, grp, hidden
{%- endmacro %}
