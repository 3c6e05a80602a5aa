{# Checks on the lines as they are read. The arguments are those of _basket_lines. #}

{# Queries for the `total` of lines, their number by `reasons`, and the `first_ignored` line. #}
{% macro _line_census(source, basket, item, quantity, ignore, fold_case, keep_empty, sep=none, lists=false) %}
  {% set lines = basket_sql._source_lines(source, basket, item, quantity, sep, lists) ~ ' as line' %}
  {% set faults = basket_sql._line_faults(quantity, ignore, fold_case, keep_empty) %}
  {% set reasons -%}
select reason, count(*)
from (
  select
    case
      {%- for reason, condition in faults.items() if condition %}
      when {{ condition }} then '{{ reason }}'
      {%- endfor %}
      when item is not null then 'purchases'
      else 'empty_baskets'
    end as reason
  from {{ lines }}
) as reasons
group by reason
  {%- endset %}
  {% do return({
    'total': 'select count(*) from ' ~ lines,
    'reasons': reasons,
    'first_ignored': 'select 1 from %s where %s limit 1' % (lines, faults.ignored_lines),
  }) %}
{% endmacro %}


{# One row: the lines that went into encoded baskets, repeats included. #}
{% macro _encoded_lines(encoded) -%}
select cast(coalesce(sum(source_lines), 0) as bigint) from {{ encoded.item_counts }}
{%- endmacro %}


{# One row: the baskets of one line, below which stands a line with an item but no id. #}
{% macro _baskets_continued_without_id(source, basket, item) -%}
select count(*)
from (
  select basket
  from (
    select basket, lead(is_stray) over (order by line) as is_continued
    from (
      select
        {{ basket_sql._basket_key(basket) }} as basket,
        {{ basket_sql._dialect('row_id') }} as line,
        {{ basket_sql._any_blank(basket) }} and {{ basket_sql._items_of_row(item, none) }} is not null as is_stray
      from {{ source }} as source
    ) as lines
  ) as followed
  where basket is not null
  group by basket
  having count(*) = 1 and count(case when is_continued then 1 end) = 1
) as baskets
{%- endmacro %}


{# One row, if some basket fills a column on a line that is not its first. #}
{% macro _filled_below_first_line(source, basket, column) -%}
select 1
from (
  select {{ basket_sql._basket_key(basket) }} as basket, {{ basket_sql._dialect('row_id') }} as line, {{ basket_sql._any_blank([column]) }} as is_blank
  from {{ source }} as source
) as lines
where basket is not null
group by basket
having min(line) < min(case when not is_blank then line end)
limit 1
{%- endmacro %}
