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


{# A message for each id that is the label of a total, or a long number that a spreadsheet has rounded. #}
{% macro _spoiled_ids(baskets, items) -%}
{%- set rounded = '(?:^|[^0-9A-Za-z.])[1-9][.,][0-9]{1,5}E[+][12][0-9](?:$|[^0-9])' -%}
select
  'The ' || role || ' ' || {{ basket_sql._literal("'") }} || id || {{ basket_sql._literal("'") }}
  || case when id like '%E+%' then ' is a long id that a spreadsheet has rounded. Export the column as text'
    else ' is a row of totals. Delete it' end
  || ', or leave those lines out with where=.' as message
from (
  select 'basket' as role, {{ basket_sql._text('basket') }} as id from {{ baskets }} as baskets where {{ basket_sql._dialect('may_be_word', 'basket') }}
  union all
  select 'item', {{ basket_sql._text('item') }} from {{ items }} as items where {{ basket_sql._dialect('may_be_word', 'item') }}
) as ids
where case
  when id like '%E+%' then {{ basket_sql._first_match('id', rounded) }} is not null
  when role = 'basket' and right(id, 1) not between '0' and '9' then {{ basket_sql._is_total('id') }}
end
{%- endmacro %}
