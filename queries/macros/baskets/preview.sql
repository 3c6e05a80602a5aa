{#
  How many items and pairs each of several supports would keep, as a help in choosing one. Items and
  pairs are counted once, at the lowest support, and then compared with each support's minimum count.
#}

{# One row per group and support. #}
{% macro _support_preview(itemsets, item_counts, settings) -%}
with totals as (
  select distinct grp, total
  from {{ item_counts }}
),

thresholds as (
  {%- for support in settings.supports | unique %}
  select
    grp,
    {{ basket_sql._double("'%s'" % support) }} as min_support,
    {{ basket_sql._min_count(dict(settings, min_support=support)) }} as min_count
  from totals
  {{- '\n  union all' if not loop.last }}
  {%- endfor %}
),

sizes as (
  select
    grp,
    itemsets.baskets,
    count(case when length = 1 then 1 end) as items,
    count(case when length = 2 then 1 end) as pairs
  from {{ itemsets }} as itemsets
  join {{ item_counts }} as item_counts on code = {{ basket_sql._dialect('element', 'codes', 1) }}
  group by grp, itemsets.baskets
)

select
  thresholds.grp,
  min_support,
  min_count,
  cast(coalesce(sum(items), 0) as bigint) as items,
  cast(coalesce(sum(pairs), 0) as bigint) as pairs
from thresholds
left join sizes on sizes.grp = thresholds.grp and baskets >= min_count
group by thresholds.grp, min_support, min_count
{%- endmacro %}
