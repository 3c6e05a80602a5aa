{# What reports need beyond the results' own columns. #}

{# `rank_by` is the measure that the user ranks by, if any. #}
{% macro _table_rules(rules, rank_by, most) %}
{%- set asked = rank_by and '%s %s nulls last' % (basket_sql._quote(rank_by), basket_sql._best_first(rank_by)) %}
{%- set ties = 'baskets desc, confidence desc, antecedent, consequent' %}
-- One row for each of the rules that lead by a measure or by extra baskets, and how many there are.
with leaders as (
  select
    *,
    least(
      rank() over (order by {{ asked or 'adjusted_lift desc' }}), rank() over (order by extra_baskets desc)
    ) as rule_place,
    count(*) over () as all_rules
  from {{ rules }} as rules
  order by rule_place, {{ ties }}
  limit {{ most }}
)

select * from leaders order by {{ asked or 'extra_baskets desc' }}, {{ ties }}
{% endmacro %}


{% macro _mined_items(encoded) %}
-- One row for each item, and whether it is something to buy.
select distinct item, {{ basket_sql._is_product(encoded) }} as is_product from {{ encoded.item_counts }}
{% endmacro %}


{% macro _sizeable_segments(cells, fewest) %}
-- One row for each segment that has enough people, as has its comparison group.
select segment, {{ basket_sql._double('sum(observations)') }} as people
from {{ cells.sides }}
where attribute_number = 1
group by segment
having least(sum(observations), sum(base_observations)) >= {{ fewest }}
{% endmacro %}


{% macro _sizeable_comparisons(cells, fewest) %}
-- One row for each segment and attribute that is known for enough people on both sides.
select distinct segment, attribute
from {{ cells.relation }}
where size >= {{ fewest }}{% if not cells.overlap %} and other_size >= {{ fewest }}{% endif %}
{% endmacro %}


{% macro _rare_bins(cells, fewest) %}
-- One row for each bin that few people are in. With weights, they are counted as tests count them.
select attribute, bin
from {{ cells.relation }}
group by attribute, bin
having max(own_count + other_count) < {{ fewest }} - 1e-9
{% endmacro %}


{% macro _coupon_overview(data) %}
-- One row for each coupon, the most often used first: its terms, and what became of its receipts.
with counts as (
  select offer, count(*) as receipts, count(viewed_moment) as seen, count(used_moment) as uses
  from ({{ basket_sql._receipt_outcomes(data, data.coupons) }}) as outcomes
  group by offer
)

select
  offer_id{{ basket_sql._coupon_name(data) }},
  offer_type,
  difficulty,
  reward,
  duration,
  coalesce(receipts, 0) as receipts,
  {{ basket_sql._double('seen') }} / receipts as view_rate,
  {{ basket_sql._double('uses') }} / receipts as use_rate,
  cast(sum(receipts) over () as bigint) as all_receipts,
  {{ basket_sql._double('sum(seen) over ()') }} / sum(receipts) over () as all_view_rate,
  {{ basket_sql._double('sum(uses) over ()') }} / sum(receipts) over () as all_use_rate
from {{ data.coupons }} as coupons
left join counts on counts.offer = coupons.offer
order by use_rate desc nulls last, coupons.offer
{% endmacro %}


{% macro _coupon_shares(choices) %}
-- One row for each coupon that is chosen for someone, and one with a null id for nothing.
select
  offer_id,
  count(*) as consumers,
  {{ basket_sql._double('count(*)') }} / sum(count(*)) over () as share
from {{ choices }} as choices
group by offer_id
order by consumers desc, offer_id
{% endmacro %}
