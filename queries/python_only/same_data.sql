{# The check in a result's script, whose batches, depth and bins fit only the data that it ran on. #}

{# Fails unless the query `checksum` gives that answer, and each table in `counts` has that many rows. #}
{% macro _same_data(counts, checksum, answer) -%}
select case when checksum = {{ answer }}
  {% for table, rows in counts.items() %} and (select count(*) from {{ table }}) = {{ rows }}{% endfor %}
  then true else {{ basket_sql._dialect('fail',
    "'This script fits only the data that it was made from, not this (checksum ' || checksum"
    ~ "\n|| '). Run the analysis again, or use basket-sql compile to get a script for any data.'"
  ) }}
end as is_same
from (
  {{ checksum }}
) as now
{%- endmacro %}


{#
  The same for the same rows in any order. `tables` is {table: {column: kind}}. Times are left out, as a
  session may spell them its own way. Floats count to six digits: their last ones vary with a sum's order.
#}
{% macro _checksum(tables) -%}
select coalesce(sum(mod({{ basket_sql._hash('cells') }}, 1000000007)), 0) as checksum
from (
  {%- for table, columns in tables.items() %}
  {{ 'union all' if not loop.first }} select concat_ws('|', ''
    {%- for name, kind in columns.items() if kind in ['text', 'integer', 'decimal', 'boolean', 'float'] -%}
      , {{ 'round(1e6 * asinh(%s))' % basket_sql._quote(name) if kind == 'float' else basket_sql._quote(name) }}
    {%- endfor %}) as cells from {{ table }}
  {%- else %}
  select '' as cells
  {%- endfor %}
) as joined
{%- endmacro %}
