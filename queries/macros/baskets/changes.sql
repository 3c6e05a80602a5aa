{#
  Why does a rule differ between two groups? Its confidence rises if the link grows stronger, but also
  if the right side simply sells more. Its lift falls if a side sells more without the other. So no one
  measure can tell, and the link's strength is taken on three scales (see like_for_like.sql):

    extra baskets / expected                     adjusted_lift - 1
    extra baskets / (left_baskets - expected)    the share of the left side that the link wins over
    extra baskets / (right_baskets - expected)   the same for the right side

  Selling more of one product leaves one of these as it is, or moves two in opposite directions.
  A changed link moves all three the same way. `change` is therefore

    link     if one scale differs beyond chance, with the correction of significance.sql, and the other
             two agree, with a correction for the number of rules that come that far,
    null     or else if a group lacks the left side, so that nothing can be compared,
    none     or else if the confidence does not differ beyond chance, with the first correction,
    sales    or else if the right side's share of baskets differs in the same direction, and the three
             scales would not agree even without a correction,
    unclear  otherwise.
#}

{# One row per trial and scale. `room` is what the extra baskets are divided by. #}
{% macro _link_scales(trials) -%}
{%- for room in ['expected', 'left_baskets - expected', 'right_baskets - expected'] %}
  select id, consequent_id, item_id, is_reverse, {{ loop.index }} as scale_number, expected, baskets - expected as extra, {{ room }} as room
  from {{ trials }}
  {{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}


{#
  One row per rule, with the `strongest` evidence of a change on a scale and the `weakest_z` of the
  three, which is 0 if they disagree. A rule is judged by its weakest trial, in either direction.

  `gap` is the first group's extra baskets less its share of both groups'. Its variance, `spread`, takes each
  group's baskets as a Poisson count, which errs on the safe side. One basket moves it by `stride` at most.
#}
{% macro _link_changes(first_trials, second_trials) -%}
with shared as (
  select
    id, consequent_id, item_id, is_reverse,
    one.room / (one.room + two.room) as first_share,
    one.extra as first_extra, one.extra + two.extra as all_extra,
    one.expected as first_expected, two.expected as second_expected
  from ({{ basket_sql._link_scales(first_trials) }}) as one
  join ({{ basket_sql._link_scales(second_trials) }}) as two using (id, consequent_id, item_id, is_reverse, scale_number)
  where one.room > 1e-9 and two.room > 1e-9
),

gaps as (
  select
    id, consequent_id, item_id, is_reverse,
    first_extra - first_share * all_extra as gap,
    greatest(first_share, 1 - first_share) as stride,
    power(1 - first_share, 2) * greatest(first_expected + first_share * all_extra, 1e-9)
      + power(first_share, 2) * greatest(second_expected + (1 - first_share) * all_extra, 1e-9) as spread
  from shared
),

in_strides as (
  -- A Poisson count has no upper limit.
  select id, consequent_id, item_id, is_reverse, gap / stride as extra, spread / stride / stride as variance, 1e9 as spare
  from gaps
),

by_item as (
  select
    id, consequent_id, is_reverse,
    max(abs(evidence)) as item_evidence,
    greatest(min(extra / sqrt(variance)), -max(extra / sqrt(variance)), 0) as z
  from ({{ basket_sql._with_evidence('in_strides') }}) as weighed
  group by id, consequent_id, item_id, is_reverse
  having count(*) = 3
)

select
  id, consequent_id,
  count(case when not is_reverse then 1 end) as items_tested,
  min(item_evidence) as strongest,
  min(z) as weakest_z
from by_item
group by id, consequent_id
{%- endmacro %}


{# One row per compared rule, with its `change`. A normal score z has a two-sided p below exp(-z^2 / 2). #}
{% macro _with_change(compared, link_changes, corrections, significance) -%}
{%- set left_items = basket_sql._dialect('list_size', 'antecedent') -%}
with counted as (
  select
    *,
    difference * first_trials * second_trials / (first_trials + second_trials) as extra,
    first_trials * second_trials * (first_baskets + second_baskets)
      * (first_trials + second_trials - first_baskets - second_baskets)
      / power(first_trials + second_trials, 2) / (first_trials + second_trials - 1) as variance,
    case when difference > 0 then least(first_trials - first_baskets, second_baskets)
      else least(second_trials - second_baskets, first_baskets) end as spare
  from {{ compared }} as compared
),

tested as (
  select
    counted.*,
    weakest_z,
    -- Each test is two-sided. With the three scales, that makes eight in all.
    abs(evidence) >= ln(8 * correction / {{ significance }}) as confidence_differs,
    items_tested = {{ left_items }} and strongest >= ln(8 * correction / {{ significance }}) as a_scale_differs
  from ({{ basket_sql._with_evidence('counted') }}) as counted
  left join {{ link_changes }} as link_changes using (id, consequent_id)
  join {{ corrections }} as corrections
    on length = {{ left_items }} + {{ basket_sql._dialect('list_size', 'consequent') }}
)

select
  *,
  case
    when a_scale_differs and weakest_z * weakest_z / 2
      >= ln(greatest(count(case when a_scale_differs then 1 end) over (), 1) / {{ significance }}) then 'link'
    when z is null then null
    when not confidence_differs then 'none'
    when sales_z * sign(z) > 2 and coalesce(weakest_z, 0) < 2 then 'sales'
    else 'unclear'
  end as change
from tested
{%- endmacro %}
