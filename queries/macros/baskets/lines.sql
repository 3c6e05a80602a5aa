{#
  From a table of the user's to the lines that are purchases.

  source     a relation
  basket     a column, a list of columns, or none if each row is a basket
  item       a column of items, of lists of items (`lists`) or of text to split at `sep`
  quantity   a column; a line with 0 or less is no purchase
  ignore     items that are placeholders
  where      a condition in SQL on the source's rows
  carry      {alias: column} for further columns to keep
  keep_empty whether a basket without items counts, as a line with a null item
#}


{# A row is a purchase: basket, item and the carried columns. Repeated lines stay. #}
{% macro _basket_lines(
  source, basket, item, quantity=none, ignore=none, sep=none, where=none,
  lists=false, fold_case=false, carry=none, keep_empty=false
) %}
  {% set carried = (carry or {}) | list %}
  {% set faults = basket_sql._line_faults(quantity, ignore, fold_case, keep_empty) %}
  {% set emptied = faults.pop('ignored_lines') if keep_empty else none %}
  {% set purchases -%}
    select {{ (['basket', 'case when not (' ~ emptied ~ ') then item end as item' if emptied else 'item'] + carried) | join(', ') }}
    from {{ basket_sql._source_lines(source, basket, item, quantity, sep, where, lists, carry) }} as line
    where not ({{ faults.values() | select | join(' or ') }})
  {%- endset %}
  {% do return('(' ~ (basket_sql._fold_item_case(purchases, carried) if fold_case else purchases) ~ ')') %}
{% endmacro %}


{# Why a line is no purchase: {reason: condition, or none}. The first that holds is the reason. #}
{% macro _line_faults(quantity, ignore, fold_case, keep_empty) %}
  {% set fold = 'lower' if fold_case else '' %}
  {% set placeholders = [] %}
  {% for value in ([ignore] if ignore is string or ignore is number else ignore or []) %}
    {% do placeholders.append(fold ~ '(' ~ basket_sql._literal(value | string) ~ ')') %}
  {% endfor %}
  {% set is_ignored -%}
    item is not null and {{ fold }}({{ basket_sql._text('item') }}) in ({{ placeholders | join(', ') }})
  {%- endset %}
  {% do return({
    'lines_without_basket': basket_sql._is_blank('basket'),
    'lines_without_item': none if keep_empty else basket_sql._is_blank('item'),
    'returned_lines': 'coalesce(' ~ basket_sql._number('quantity') ~ ', 1) <= 0' if quantity else none,
    'ignored_lines': is_ignored if placeholders else none,
  }) %}
{% endmacro %}


{# A row is a line, purchase or not: basket, item, any quantity and the carried columns. #}
{% macro _source_lines(source, basket, item, quantity, sep, where, lists, carry) %}
  {% set kept = {'quantity': quantity} if quantity else {} %}
  {% do kept.update(carry or {}) %}
  {% set others = ([''] + kept | list) | join(', ') %}
  {% set item = basket_sql._quote(item) %}
  {% set rows -%}
    (
      select
        {{ basket_sql._basket_key(basket) }} as basket,
        {{ basket_sql._split_text(basket_sql._text(item), sep) if sep else item }} as item
        {%- for alias, column in kept.items() %},
        {{ basket_sql._quote(column) }} as {{ alias }}
        {%- endfor %}
      from {{ source }} as source
      {%- if where %}
      where {{ where }}
      {%- endif %}
    )
  {%- endset %}
  {% if not (sep or lists) %}
    {% do return(rows) %}
  {% endif %}
  {% set unnested -%}
    (
      select basket, {{ "nullif(trim(element), '')" if sep else 'element' }} as item{{ others }}
      from (
        select basket, {{ basket_sql._each_element('item') }} as element{{ others }}
        from {{ rows }} as listed
      ) as unnested
    )
  {%- endset %}
  {% do return(unnested) %}
{% endmacro %}


{# One value for a basket's id. A composite id with a missing part is missing. #}
{% macro _basket_key(basket) %}
  {% set columns = [] %}
  {% for column in ([basket] if basket is string else basket or []) %}
    {% do columns.append(basket_sql._quote(column)) %}
  {% endfor %}
  {% if columns | length < 2 %}
    {% do return(columns[0] if columns else basket_sql._row_id()) %}
  {% endif %}
  {% do return(
    'case when ' ~ columns | join(' is not null and ') ~ ' is not null then '
    ~ basket_sql._composite_key(columns) ~ ' end'
  ) %}
{% endmacro %}


{# Items that differ only in case all take their commonest spelling. #}
{% macro _fold_item_case(purchases, carried) %}
with purchases as ({{ purchases }}),

spellings as (
  select
    item as spelling,
    first_value(item) over (
      partition by lower(item) order by count(*) desc, {{ basket_sql._binary_order('item') }}
    ) as commonest
  from purchases
  group by item
)

select {{ (['basket', 'commonest as item'] + carried) | join(', ') }}
from purchases
left join spellings on spelling = item
{% endmacro %}


{# A row is a numbered basket with its `items`, an expression, beside the columns in `kept`. #}
{% macro _basket_rows(source, items, kept) %}
select
  {{ basket_sql._row_id() }} as basket_row,
  {%- for column in kept %}
  {{ basket_sql._quote(column) }},
  {%- endfor %}
  {{ items }} as basket_items
from {{ source }} as source
{% endmacro %}


{# Columns of items, {name: kind}, in one type: text, unless all are numbers. 7.0 is '7'. #}
{% macro _item_cells(columns) %}
  {% set cells = [] %}
  {% set as_text = columns.values() | reject('in', ['integer', 'decimal', 'float']) | list %}
  {% for column, kind in columns.items() %}
    {% set cell = basket_sql._quote(column) %}
    {% set text = basket_sql._text(cell) %}
    {% set text = 'regexp_replace(' ~ text ~ ", '[.]0$', '')" if kind == 'float' else text %}
    {% do cells.append('nullif(' ~ text ~ ", '')" if as_text else cell) %}
  {% endfor %}
  {% do return(cells) %}
{% endmacro %}


{# A one-hot column as a cell: its item where it is true. #}
{% macro _onehot_cell(column, item) -%}
  case when {{ basket_sql._quote(column) }} then {{ basket_sql._literal(item) }} end
{%- endmacro %}


{# One row: how many rows there are, and how many values of a key. #}
{% macro _rows_and_values(source, key) %}
select count(*), count(distinct {{ basket_sql._basket_key(key) }}) from {{ source }} as source
{% endmacro %}


{# One row: how many rows have a label, how many of those have no digit, and two such labels. #}
{% macro _labels_without_digits(source, label) %}
  {% set text = basket_sql._text(basket_sql._quote(label)) %}
select count(*), count(word), min(word), max(word)
from (
  select case when {{ basket_sql._first_match(text, '[0-9]') }} is null then {{ text }} end as word
  from {{ source }} as source
  where {{ text }} is not null
) as labels
{% endmacro %}


{# A row, if the one-hot column `total` is not true just where one of `items` is. #}
{% macro _rows_unlike_total(source, items, total) %}
select 1 from {{ source }} as source
where coalesce({{ basket_sql._quote(total) }}, false) <> coalesce(
  {%- for item in items %}{{ basket_sql._quote(item) }} or {% endfor %}false, false)
limit 1
{% endmacro %}


{#
  One row: for each column of text, a value that is no id. That is a rounded number such as
  4.00638E+12, the column's word in `second_header` or, for a basket, NULL, Total or a name in a
  line whose basket and item both match the pattern `headers`.
#}
{% macro _spoiled_ids(source, keys, item, second_header, headers) %}
select
  {%- for column in keys + [item] %}
  {%- set id = basket_sql._text(basket_sql._quote(column)) %}
  min(case
    when {{ id }} like '%E+%' then {{ basket_sql._first_match(id, '^[1-9][.,][0-9]{1,5}E[+][12][0-9]$') }}
    {%- if column in second_header %}
    when {{ id }} = {{ basket_sql._literal(second_header[column]) }} then {{ id }}
    {%- endif %}
    {%- if not loop.last %}
    when {{ id }} between '0' and '9' or right({{ id }}, 1) between '0' and '9' then null
    when {{ id }} in ('NULL', '#N/A', 'Total', 'TOTAL', 'Grand Total', {{ basket_sql._literal('\\N') }}) then {{ id }}
    when {{ basket_sql._is_header(id, headers) }}
      and {{ basket_sql._is_header(basket_sql._text(basket_sql._quote(item)), headers) }} then {{ id }}
    {%- endif %}
  end){{ ',' if not loop.last }}
  {%- endfor %}
from {{ source }} as source
where {{ basket_sql._quote(item) }} is not null
{% endmacro %}


{% macro _is_header(text, headers) -%}
  {{ basket_sql._first_match('translate(lower(' ~ text ~ "), ' _-.#', '')", '^(?:' ~ headers ~ ')$') }} is not null
{%- endmacro %}
