{# One row: what a further column of the portfolio or profile holds, with each id counted once. #}
{% macro _column_figures(rows, id, column) -%}
with cells as (
  select distinct
    {{ basket_sql._as_text(basket_sql._quote(id)) }} as id_text,
    {{ basket_sql._category_text(basket_sql._quote(column)) }} as cell
  from {{ rows }} as listed
  where {{ basket_sql._known_id(basket_sql._quote(id)) }} is not null
)

select
  count(id_text) - count(distinct id_text) as conflicts,
  count(cell) as present,
  count(distinct cell) as different,
  max(length(cell)) as longest,
  min({{ basket_sql._dialect('try_double', 'cell') }}) as lowest,
  max({{ basket_sql._dialect('try_double', 'cell') }}) as highest
from cells
{% endmacro %}
