{#
  One row: what was read, what was dropped and what looks odd. `counts` holds the lines, by what
  became of them, from when the source was read.
#}
{% macro _basket_summary(plan, encoded, counts) %}
  {% set audit %}
with distinct_lines as (
  select distinct basket, item
  {%- if encoded.purchases %}
  from {{ encoded.purchases }}
  {%- else %}
  from {{ basket_sql._dialect('unnested_or_null', encoded.baskets, 'codes', 'code') }} as lines
  left join {{ encoded.item_counts }} as items using (code)
  {%- endif %}
),

basket_sizes as (
  select count(item) as size from distinct_lines group by basket
),

sizes as (
  select
    count(*) as baskets,
    cast(coalesce(sum(size), 0) as bigint) as lines,
    min(size) as min_basket_size,
    percentile_cont(0.5) within group (order by size) as median_basket_size,
    avg({{ basket_sql._double('size') }}) as mean_basket_size,
    max(size) as max_basket_size
  from basket_sizes
),

item_counts as (
  select {{ basket_sql._as_text('item') }} as name, count(*) as baskets
  from distinct_lines
  where item is not null
  group by item
)

select
  baskets,
  (select count(*) from item_counts) as items,
  lines,
  min_basket_size,
  median_basket_size,
  mean_basket_size,
  max_basket_size,
  greatest({{ counts.get('purchases', 0) }} - lines, 0) as repeated_lines,
  {%- for name in [
    'lines_without_basket', 'lines_without_item', 'returned_lines', 'ignored_lines', 'filtered_rows'
  ] %}
  cast({{ counts[name] }} as bigint) as {{ name }},
  {%- endfor %}
  (
    select count(*) from basket_sizes cross join sizes
    where size >= 50 and size > 10 * median_basket_size
  ) as giant_baskets,
  (select count(*) - count(distinct lower(name)) from item_counts) as case_variants,
  (
    select coalesce({{ basket_sql._dialect('collect_sorted', 'name') }}, {{ basket_sql._list([]) }})
    from item_counts cross join sizes
    where 10 * item_counts.baskets >= 9 * sizes.baskets
  ) as ubiquitous_items,
  (
    select coalesce({{ basket_sql._dialect('collect_sorted', 'name') }}, {{ basket_sql._list([]) }})
    from item_counts
    where lower(trim(name)) in (
      '', '-', '--', '?', '.', 'n/a', '#n/a', 'na', 'nan', 'none', 'null', 'nil', 'unknown',
      'missing', 'undefined', 'blank', '(blank)'
    )
  ) as placeholder_items
from sizes
  {% endset %}
  {% do return('select * from ' ~ basket_sql._step(plan, 'audit', audit)) %}
{% endmacro %}
