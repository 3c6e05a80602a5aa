{# A row is a support, with the items and pairs that reach it. Pairs are counted once, at the lowest. #}
{% macro _preview_table(plan, encoded, settings) %}
  {% set found = basket_sql._focused_search(plan, encoded, dict(settings, min_support=settings.supports | min, max_len=2)) %}
  {% set group = basket_sql._group_clauses(encoded) %}
  {% set counts -%}
with totals as (select distinct grp, total from {{ encoded.item_counts }}),

thresholds as (
  {%- for support in settings.supports | unique %}
  select grp, {{ basket_sql._double("'%s'" % support) }} as min_support, {{ basket_sql._min_count(dict(settings, min_support=support)) }} as min_count
  from totals
  {{- '\n  union all' if not loop.last }}
  {%- endfor %}
),

sizes as (
  select grp, length, members.baskets, {{ basket_sql._divide('count(*)', 'length') }} as itemsets
  from (select length, baskets, {{ basket_sql._dialect('each', 'codes') }} as code from {{ found.itemsets }}) as members
  join {{ found.frequent }} as items using (code)
  group by grp, length, members.baskets
)

select
  grp,
  min_support,
  min_count,
  cast(sum(case when length = 1 and baskets >= min_count then itemsets else 0 end) as bigint) as items,
  cast(sum(case when length = 2 and baskets >= min_count then itemsets else 0 end) as bigint) as pairs
from thresholds
left join sizes using (grp)
group by grp, min_support, min_count
  {%- endset %}
  {% set counts = basket_sql._step(plan, 'preview', counts) %}
  {% set select -%}
select {{ group.column }}min_support, min_count, items, pairs
from {{ counts }} as counts{{ group.join }}
order by {{ group.order }}min_support desc
  {%- endset %}
  {% do return({'select': select, 'rows': counts}) %}
{% endmacro %}
