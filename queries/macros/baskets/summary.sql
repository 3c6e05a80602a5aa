{#
  One row: what was read, what was dropped and what looks odd. The arguments are those of
  _basket_lines. `source_rows` counts the rows before a filter that the caller has applied.
#}
{% macro _basket_summary(
  plan, source, basket, item, quantity=none, ignore=none, sep=none, where=none,
  lists=false, fold_case=false, keep_empty=false, source_rows=none
) %}
  {% set faults = basket_sql._line_faults(quantity, ignore, fold_case, keep_empty) %}
  {% set placeholders = [
    '', '-', '--', '?', '.', 'n/a', '#n/a', 'na', 'nan', 'none', 'null', 'nil', 'unknown',
    'missing', 'undefined', 'blank', '(blank)',
  ] %}

  {% set distinct_lines %}
select basket, item, count(*) as copies
from {{ basket_sql._basket_lines(
  source, basket, item, quantity, ignore, sep, where, lists, fold_case, keep_empty=keep_empty
) }} as purchases
group by basket, item
  {% endset %}
  {% set distinct_lines = basket_sql._step(plan, 'distinct_lines', distinct_lines) %}

  {% set audit %}
with basket_sizes as (
  select count(item) as size from {{ distinct_lines }} group by basket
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
  select {{ basket_sql._text('item') }} as name, count(*) as baskets, sum(copies - 1) as repeats
  from {{ distinct_lines }}
  where item is not null
  group by item
),

reasons as (
  select
    case
      {%- for reason, condition in faults.items() if condition %}
      when {{ condition }} then '{{ reason }}'
      {%- endfor %}
    end as reason
  from {{ basket_sql._source_lines(source, basket, item, quantity, sep, where, lists, none) }} as line
),

dropped as (
  select
    {%- for reason in faults %}
    count(*) filter (where reason = '{{ reason }}') as {{ reason }}{{ ',' if not loop.last }}
    {%- endfor %}
  from reasons
)

select
  baskets,
  (select count(*) from item_counts) as items,
  lines,
  min_basket_size,
  median_basket_size,
  mean_basket_size,
  max_basket_size,
  (select cast(coalesce(sum(repeats), 0) as bigint) from item_counts) as repeated_lines,
  {{ faults | join(',\n  ') }},
  {%- if where or source_rows %}
  {{ source_rows or '(select count(*) from ' ~ source ~ ' as source)' }}
    - (select count(*) from {{ source }} as source where {{ where or 'true' }}) as filtered_rows,
  {%- else %}
  cast(0 as bigint) as filtered_rows,
  {%- endif %}
  (
    select count(*) from basket_sizes cross join sizes
    where size >= 50 and size > 10 * median_basket_size
  ) as giant_baskets,
  (select count(*) - count(distinct lower(name)) from item_counts) as case_variants,
  (
    select {{ basket_sql._collect_text('name') }} from item_counts cross join sizes
    where 10 * item_counts.baskets >= 9 * sizes.baskets
  ) as ubiquitous_items,
  (
    select {{ basket_sql._collect_text('name') }} from item_counts
    where lower(trim(name)) in ('{{ placeholders | join("', '") }}')
  ) as placeholder_items
from sizes
cross join dropped
  {% endset %}
  {% set audit = basket_sql._step(plan, 'audit', audit) %}
  {% do basket_sql._release(plan, [distinct_lines]) %}
  {% do return('select * from ' ~ audit) %}
{% endmacro %}
