{#
  A row is two products that share fewer baskets than chance predicts, or none. Only pairs that
  chance would put in min_expected baskets or more are counted: for rarer ones, absence says nothing.
#}
{% macro _substitutes_table(plan, encoded, settings) %}
  {% set candidates = basket_sql._step(plan, 'expected_pairs', basket_sql._expected_pairs(plan, encoded, settings)) %}
  {% set tests = basket_sql._row_count(plan, candidates) %}
  {% if tests and tests > settings.max_itemsets %}
    {% do basket_sql._too_large(
      'More than {:,} pairs are expected in {} baskets. Raise min_expected, or max_itemsets if you want them all.'.format(
        settings.max_itemsets, settings.min_expected
      )
    ) %}
  {% endif %}

  {% set wanted -%}
select id, 2 as length, {{ basket_sql._list(['rarer_code', 'code']) }} as codes from {{ candidates }}
union all
select {{ basket_sql._item_id('grp', 'item') }}, 1, {{ basket_sql._list(['code']) }} from {{ encoded.item_counts }}
where code in (select code from {{ candidates }} union select rarer_code from {{ candidates }})
  {%- endset %}
  {% set wanted = basket_sql._step(plan, 'wanted_pairs', wanted) %}
  {% set counted = basket_sql._count_itemsets(plan, encoded, wanted, 2, dict(settings, max_itemsets=3 * settings.max_itemsets)) %}

  {% set scarce -%}
with pairs as (
  select candidates.*, coalesce(counted.baskets, 0) as baskets
  from {{ candidates }} as candidates
  left join {{ counted.itemsets }} as counted using (id)
)

select id, code, rarer_code, grp, baskets, antecedent_baskets, consequent_baskets, total, lift, z_score as z
from {{ basket_sql._measured('pairs', ['z_score']) }} as measured
where baskets * total < antecedent_baskets * consequent_baskets
  and lift <= {{ basket_sql._double("'%s'" % settings.max_lift) }}
  {%- if settings.require %}
  and (code in ({{ basket_sql._codes_of(encoded, settings.require) }}) or rarer_code in ({{ basket_sql._codes_of(encoded, settings.require) }}))
  {%- endif %}
  {%- endset %}
  {% set pairs = basket_sql._step(plan, 'scarce_pairs', scarce) %}

  {% if settings.significance %}
    {% set pairs = basket_sql._significant_substitutes(plan, encoded, pairs, candidates, settings) %}
  {% endif %}
  {% if settings.top_k %}
    {% set pairs = basket_sql._step(plan, 'top_pairs', basket_sql._top_rows(pairs, 'z, id', settings.top_k, encoded)) %}
  {% endif %}

  {% set group = basket_sql._group_clauses(encoded) %}
  {% set select -%}
select
  {{ group.column }}commoner.item,
  rarer.item as substitute,
  baskets,
  {{ basket_sql._double('antecedent_baskets') }} * consequent_baskets / total as expected,
  lift,
  z
from {{ pairs }} as pairs{{ group.join }}
join (select code, item from {{ encoded.item_counts }}) as commoner on commoner.code = pairs.code
join (select code, item from {{ encoded.item_counts }}) as rarer on rarer.code = rarer_code
order by {{ group.order }}z, id
  {%- endset %}
  {% do return({'select': select, 'rows': pairs}) %}
{% endmacro %}


{# A row is a pair to count, with each item's baskets under the names that a rule's measures use. #}
{% macro _expected_pairs(plan, encoded, settings) -%}
with products as (
  select *, max(baskets) over (partition by grp) as most
  from {{ encoded.item_counts }}
  where {{ basket_sql._is_product(encoded) }} and not {{ basket_sql._item_is_among(settings.exclude) }}
),

common as (
  select {{ basket_sql._item_id('grp', 'item') }} as id, code, grp, baskets, total
  from products
  where {{ basket_sql._reaches(['baskets * most'], ['total'], settings.min_expected) }}
)

select
  {{ basket_sql._dialect('exclusive_or', 'commoner.id', 'rarer.id') }} as id,
  commoner.code,
  rarer.code as rarer_code,
  commoner.baskets as antecedent_baskets,
  rarer.baskets as consequent_baskets,
  commoner.grp,
  commoner.total
from common as commoner
join common as rarer on rarer.grp = commoner.grp and rarer.code > commoner.code
where {{ basket_sql._reaches(['commoner.baskets * rarer.baskets'], ['commoner.total'], settings.min_expected) }}
{{ basket_sql._stop_after(settings.max_itemsets if basket_sql._row_count(plan, encoded.item_counts) is not none else none) }}
{%- endmacro %}


{# Too few baskets with both items is too many with the first and without the second. Bonferroni's bound. #}
{% macro _significant_substitutes(plan, encoded, pairs, candidates, settings) %}
  {% set opposite -%}
(
  select id, antecedent_baskets - baskets as baskets, antecedent_baskets, total - consequent_baskets as consequent_baskets, total
  from {{ pairs }}
)
  {%- endset %}
  {% set select -%}
select * from {{ pairs }}
where id in (
  select id from {{ basket_sql._add_fisher_p(plan, encoded, none, opposite, settings) }}
  where fisher_p * (select count(*) from {{ candidates }}) <= {{ settings.significance }}
)
  {%- endset %}
  {% do return(basket_sql._step(plan, 'significant_pairs', select)) %}
{% endmacro %}
