{#
  Significant rules (Webb, "Layered Critical Values", 2008).

  A rule's adjusted_p is the chance that its sides would share this many baskets or more if one of its
  items had nothing to do with the right side (see like_for_like.sql). A search makes millions of such
  tests, so some would pass by luck. To keep the chance of even one false rule below the significance
  level, a rule of L items passes only if

    adjusted_p <= significance / (groups * L * (L - 1) * tests)

  The shares 1 / (L * (L - 1)) add up to 1 over all lengths, and leave most for short rules. `tests` is
  the number of rules of that length that the items allow, frequent or not. With a items on the left
  and b on the right, there are

    items * (items - 1) * ... * (items - L + 1) / (a! * b!)

  A rule and its reverse are one test, so only b <= a counts, and b = a counts half. SQL has no product
  of rows, so the query adds logarithms.

  The reverse trials (see like_for_like.sql) only guard against a misleading direction, so they need no
  more than the square root of that level.
#}

{# One row per group and length of rule, with the `correction` that the level is divided by. #}
{% macro _corrections(item_counts, longest, max_consequent) -%}
with catalogs as (
  select
    grp,
    count(*) as items,
    count(*) over () as all_groups
  from {{ item_counts }} as item_counts
  group by grp
),

up_to_longest as (select {{ basket_sql._dialect('integers', 1, longest) }} as lengths),

factorials as (
  select n, sum(ln(n)) over (order by n) as ln_factorial
  from {{ basket_sql._dialect('unnested', 'up_to_longest', 'lengths', 'n') }} as numbers
),

sequences as (
  select
    grp,
    all_groups,
    n as length,
    sum(ln(items - n + 1)) over (partition by grp order by n) as ln_sequences
  from catalogs
  join factorials on n <= items
)

select
  grp,
  length,
  all_groups * length * (length - 1) * sum(
    exp(ln_sequences - a.ln_factorial - b.ln_factorial) / case when a.n = b.n then 2 else 1 end
  ) as correction
from sequences
join factorials as b on 2 * b.n <= length and b.n <= {{ max_consequent }}
join factorials as a on a.n = length - b.n
group by grp, all_groups, length
{%- endmacro %}


{# One row per rule all of whose trials pass. Evidence is -ln(adjusted_p). #}
{% macro _significant_rules(rules, tested_trials, itemsets, corrections, significance) -%}
with weakest as (
  select id, consequent_id, min(case when is_reverse then 2 * evidence else evidence end) as weakest_evidence
  from {{ tested_trials }} as trials
  group by id, consequent_id
)

select rules.*
from {{ rules }} as rules
join weakest on weakest.id = rules.id and weakest.consequent_id = rules.consequent_id
join {{ itemsets }} as itemsets on itemsets.id = rules.id
join {{ corrections }} as corrections on corrections.grp = rules.grp and corrections.length = itemsets.length
where weakest_evidence >= ln(correction / {{ significance }})
{%- endmacro %}
