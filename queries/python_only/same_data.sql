{# Checks in the script of a result, whose batches, depth and bins fit only the data that it ran on. #}

{# Fails unless the steps in `counts` have those many rows, and a `checksum`, [query, answer], holds. #}
{% macro _same_data(counts, checksum) -%}
select case when count(*) = 0 then true else {{ basket_sql._dialect('fail',
  "'This script fits only the data that it was made from, and ' || count(*) || ' of its checks failed. '"
  ~ " || 'Run the analysis again, or use basket-sql compile to get a script for any data.'"
) }} end as is_same
from (
  {%- for table, rows in counts.items() %}
  select count(*) = {{ rows }} as is_same from {{ table }}{{ ' union all' if checksum or not loop.last }}
  {%- endfor %}
  {%- if checksum %}
  select checksum = {{ checksum[1] }} from ({{ checksum[0] }}) as now
  {%- endif %}
) as checks
where not is_same
{%- endmacro %}


{#
  The same for the same rows in any order. `columns` is {name: kind}. Times are left out, as a session
  may spell them its own way. Floats count to six digits, as their last ones vary with the order of a sum.
#}
{% macro _checksum(table, columns) -%}
  {%- set cells = [] -%}
  {%- for name, kind in columns.items() if kind in ['text', 'integer', 'decimal', 'boolean', 'float'] -%}
    {%- set cell = basket_sql._quote(name) -%}
    {%- do cells.append(basket_sql._text('round(1e6 * asinh(%s))' % cell if kind == 'float' else cell)) -%}
  {%- endfor -%}
select coalesce(sum({{ basket_sql._hash("concat_ws('|', %s)" % (cells or ["''"]) | join(', ')) }} % 1000000007), 0) as checksum
from {{ table }}
{%- endmacro %}
