{#
  The baskets behind a rule or an itemset: those that hold every one of its items. Their number is the
  rule's `baskets`. The query looks up the items' codes, keeps the baskets that have them all, and
  turns those baskets' codes back into names.
#}

{# One row per basket that holds all the wanted items, with everything in it. #}
{% macro _baskets_containing(baskets, item_counts, is_wanted, number_wanted) -%}
with wanted as (
  select
    grp,
    {{ basket_sql._dialect('collect_codes', 'code') }} as wanted_codes
  from {{ item_counts }}
  where {{ is_wanted }}
  group by grp
  having count(*) = {{ number_wanted }}
),

holders as (
  select basket, codes
  from {{ baskets }} as baskets
  join wanted using (grp)
  where {{ basket_sql._dialect('has_all', 'codes', 'wanted_codes') }}
)

select
  grp,
  basket as basket_key,
  {{ basket_sql._dialect('collect_sorted', 'item') }} as items
from {{ basket_sql._dialect('unnested', 'holders', 'codes', 'code') }} as lines
join {{ item_counts }} as item_counts using (code)
group by grp, basket
{%- endmacro %}
