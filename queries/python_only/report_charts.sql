{# What charts need of a result. Each macro takes the result as a relation, and returns few rows. #}

{#
  A relation: the rules with the lift and the extra baskets to draw. `basis` is the column that gives
  them: a like-for-like measure, or `lift` in a result that has none.
#}
{% macro _charted_rules(rules, basis) -%}
{%- set lift = {'expected': 'baskets / expected', 'extra_baskets': 'baskets / (baskets - extra_baskets)'}.get(basis, basis) -%}
(select *, {{ lift }} as drawn_lift, baskets - baskets / ({{ lift }}) as drawn_extra from {{ rules }} as rules)
{%- endmacro %}


{% macro _rule_points(rules, basis) %}
-- One row for each spot of the chart that holds rules: the one with the highest lift, and how many.
with logged as (
  select support, confidence, drawn_lift as lift, ln(support) as x
  from {{ basket_sql._charted_rules(rules, basis) }} as rules
),

spots as (
  select
    *,
    round(70 * (x - min(x) over ()) / (max(x) over () - min(x) over () + 1e-9)) as across,
    round(60 * confidence) as up
  from logged
),

ranked as (
  select
    *,
    row_number() over (partition by across, up order by lift desc, support desc, confidence desc) as place,
    count(*) over (partition by across, up) as rules
  from spots
)

select support, confidence, lift, rules from ranked where place = 1 order by lift, support, confidence
{% endmacro %}


{% macro _top_rules(rules, basis, measure, most) %}
select * from {{ basket_sql._charted_rules(rules, basis) }} as rules
order by {{ measure }} desc, baskets desc, confidence desc, antecedent, consequent
limit {{ most }}
{% endmacro %}


{% macro _commonest_itemsets(itemsets, most) %}
select * from {{ itemsets }} as itemsets order by support desc, length, itemset limit {{ most }}
{% endmacro %}


{% macro _pair_cells(rules, basis, most) %}
-- One row for each pair among the items whose best pair adds most baskets. Partners sit together.
with pairs as (
  select
    {{ basket_sql._dialect('element', 'antecedent', 1) }} as a_item,
    {{ basket_sql._dialect('element', 'consequent', 1) }} as b_item,
    drawn_lift as lift,
    drawn_extra as extra
  from {{ basket_sql._charted_rules(rules, basis) }} as rules
  where {{ basket_sql._dialect('list_size', 'antecedent') }} = 1
    and {{ basket_sql._dialect('list_size', 'consequent') }} = 1
),

items as (
  select
    item,
    row_number() over (order by max(extra) desc, {{ basket_sql._dialect('any_type_order', 'item') }}) as place
  from (select a_item as item, extra from pairs union all select b_item, extra from pairs) as sides
  group by item
)

select a_item, b_item, a.place as a_place, b.place as b_place, lift
from pairs
inner join items as a on a.item = a_item
inner join items as b on b.item = b_item
where a.place <= {{ most }} and b.place <= {{ most }}
order by lift, a.place, b.place
{% endmacro %}


{% macro _telling_bins(distribution, attribute) %}
-- One row for each segment and bin of this attribute, or else of the segment's most divergent one.
with bins as (
  select *, sum(contribution) over (partition by segment, attribute) as kld
  from {{ distribution }} as distribution
  {%- if attribute is not none %}
  where attribute = {{ basket_sql._literal(attribute) }}
  {%- endif %}
),

ranked as (
  select *, dense_rank() over (partition by segment order by kld desc nulls last, attribute) as place from bins
)

select segment, attribute, bin, share, population_share, bin_order
from ranked
where place = 1
order by {{ basket_sql._dialect('any_type_order', 'segment') }}, bin_order
{% endmacro %}


{% macro _consumer_days(daily, consumer_id) %}
select * from {{ daily }} as daily
where {{ basket_sql._id_text('consumer_id') }} = {{ basket_sql._literal(basket_sql._given_id_text(consumer_id)) }}
order by day
{% endmacro %}
