{#
  Substitutes are two products that share fewer baskets than chance predicts, or none.

    expected  baskets with one * baskets with the other / all baskets
    lift      baskets with both / expected, which is below 1 here
    z         how far the baskets with both are from expected, in standard errors

  Only the pairs that are expected in min_expected baskets or more are counted: for rarer ones, absence
  says nothing. The two products' counts take the names of a rule's, so that measures.sql applies.
#}

{# One row per pair of products that is expected often enough to be counted. #}
{% macro _expected_pairs(encoded, settings) -%}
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
{%- endmacro %}


{# One row per pair that shares fewer baskets than expected. #}
{% macro _scarce_pairs(expected_pairs, counted_pairs, item_counts, max_lift) -%}
with pairs as (
  select candidates.*, coalesce(counted.baskets, 0) as baskets
  from {{ expected_pairs }} as candidates
  left join {{ counted_pairs }} as counted using (id)
)

select
  id,
  pairs.grp,
  commoner.item,
  rarer.item as substitute,
  pairs.baskets,
  antecedent_baskets,
  consequent_baskets,
  pairs.total,
  with_left * with_right / pairs.total as expected,
  lift,
  z_score as z
from {{ basket_sql._measured('pairs', ['z_score']) }} as pairs
join {{ item_counts }} as commoner on commoner.code = pairs.code
join {{ item_counts }} as rarer on rarer.code = rarer_code
where pairs.baskets * pairs.total < antecedent_baskets * consequent_baskets
  and lift <= {{ basket_sql._double("'%s'" % max_lift) }}
{%- endmacro %}


{#
  One row per pair, with the counts for Fisher's test of "the first product comes without the second".

  Too few baskets with both is too many of those. By Bonferroni's bound, a pair is significant if
  fisher_p * tests is at most the significance level.
#}
{% macro _substitute_tests(pairs, expected_pairs) -%}
select
  id,
  antecedent_baskets - baskets as baskets,
  antecedent_baskets,
  total - consequent_baskets as consequent_baskets,
  total,
  (select count(*) from {{ expected_pairs }}) as tests
from {{ pairs }}
{%- endmacro %}
