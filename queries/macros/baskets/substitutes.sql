{#
  Substitutes are two products that share fewer baskets than chance predicts, or none, among baskets
  that are otherwise alike (see like_for_like.sql). Each of the two is put on trial against the other,
  and the milder shortfall gives the pair its figures.

    adjusted_lift  baskets with both / expected, which is below 1 here
    z              how far the baskets with both are from expected, in standard errors
    adjusted_p     the chance of so few baskets or fewer

  A pair is counted only if the products' sales alone would put it in min_expected baskets or more: for
  rarer ones, absence says nothing. By Bonferroni's bound, a pair is significant if adjusted_p times the
  number of those pairs is at most the significance level.
#}

{# One row per pair of products that is expected often enough to be counted. #}
{% macro _expected_pairs(encoded, settings) -%}
with products as (
  select *, max(baskets) over (partition by grp) as most
  from {{ encoded.item_counts }}
  where {{ basket_sql._is_product(encoded) }} and not {{ basket_sql._item_is_among(settings.exclude) }}
),

common as (
  select {{ basket_sql._item_id('grp', 'item') }} as id, item, code, grp, baskets, total
  from products
  where {{ basket_sql._reaches(['baskets * most'], ['total'], settings.min_expected) }}
)

select
  {{ basket_sql._dialect('exclusive_or', 'commoner.id', 'rarer.id') }} as id,
  commoner.id as antecedent_id, commoner.item, commoner.code,
  rarer.id as consequent_id, rarer.item as substitute, rarer.code as substitute_code,
  commoner.grp,
  {{ basket_sql._double('commoner.baskets') }} * rarer.baskets / commoner.total as by_sales_alone
from common as commoner
join common as rarer on rarer.grp = commoner.grp and rarer.code > commoner.code
where {{ basket_sql._reaches(['commoner.baskets * rarer.baskets'], ['commoner.total'], settings.min_expected) }}
{%- endmacro %}


{# One row per pair that shares fewer baskets than expected. #}
{% macro _scarce_pairs(pairs, tested_trials, settings) -%}
with ranked as (
  select
    *,
    count(*) over (partition by id) as trials_short,
    row_number() over (partition by id order by evidence desc, expected) as mildness
  from {{ tested_trials }} as trials
  where expected - baskets > 1e-9
)

select
  id, grp, item, substitute,
  cast(baskets as bigint) as baskets,
  expected,
  baskets / by_sales_alone as lift,
  (baskets - expected) / sqrt(variance) as z,
  baskets / expected as adjusted_lift,
  {{ basket_sql._p_value('-evidence') }} as adjusted_p
from {{ pairs }} as pairs
join ranked using (id)
where trials_short = 2 and mildness = 1
  and expected >= {{ basket_sql._double("'%s'" % settings.min_expected) }} - 1e-9
  and baskets <= {{ basket_sql._double("'%s'" % settings.max_lift) }} * expected + 1e-9
{%- endmacro %}
