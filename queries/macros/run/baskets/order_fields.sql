{#
  Shop exports give an order's status, country or customer only on its first line. Such an order
  field holds for the whole basket. The option `order_fields` names such columns, beside those
  that are found, or is false if there are none.
#}

{# A condition that reads the same on every engine, since a replica runs it too. #}
{% macro _any_blank(columns) -%}
  ({% for column in columns -%}
    coalesce(cast({{ basket_sql._quote(column) }} as varchar(1)), '') = ''{{ ' or ' if not loop.last }}
  {%- endfor %})
{%- endmacro %}


{#
  One row: if no basket fills a column on two lines, the share of the baskets of several lines that
  fill it on one. Otherwise 0 or null.
#}
{% macro _order_field_share(source, basket, column) -%}
select case when max(filled) = 1 then avg(case when lines > 1 then filled end) else 0 end
from (
  select count(*) as lines, sum(is_filled) as filled
  from (
    select {{ basket_sql._basket_key(basket) }} as basket, case when {{ basket_sql._any_blank([column]) }} then 0 else 1 end as is_filled
    from {{ source }} as source
  ) as cells
  where basket is not null
  group by basket
) as baskets
{%- endmacro %}


{# A relation of `columns`, in which a blank order field has the value of another line of its basket. #}
{% macro _with_order_fields(source, columns, basket, fields) -%}
(
  select
    {%- for column in columns %}
    {%- set cell, is_blank = basket_sql._quote(column), basket_sql._any_blank([column]) %}
    {% if column in fields -%}
      case when {{ is_blank }} then first_value({{ cell }}) over (
        partition by {% for key in basket %}{{ basket_sql._quote(key) }}{{ ', ' if not loop.last }}{% endfor %}
        order by {{ is_blank }}, {{ cell }}
      ) else {{ cell }} end as {% endif %}{{ cell }}{{ ',' if not loop.last }}
    {%- endfor %}
  from {{ source }} as source
)
{%- endmacro %}


{#
  The same for a macro, which does not know the source's columns: `joins` to put after the source,
  the expressions of the carried columns that are `filled` from them, and the `where` condition.
#}
{% macro _order_field_clauses(source, basket, carry, where, order_fields) %}
  {% if order_fields is false or not basket %}
    {% do return({'joins': '', 'filled': {}, 'where': where}) %}
  {% endif %}
  {% set named, key = basket_sql._as_list(order_fields), basket_sql._basket_key(basket) %}
  {% set joins, filled = [], {} %}
  {% for alias, column in carry.items() if alias != 'line_value' %}
    {% set cell, is_blank = basket_sql._quote(column), basket_sql._any_blank([column]) %}
    {% set join %}
      left join (
        select {{ key }} as {{ alias }}_basket, {{ cell }} as {{ alias }}_filled,
          row_number() over (partition by {{ key }} order by {{ cell }}) as {{ alias }}_place
        from {{ source }} as source
        where not {{ is_blank }}{{ ' and (%s) > 0' % basket_sql._order_field_share(source, basket, column) if column not in named }}
      ) as {{ alias }}_of_basket on {{ alias }}_basket = {{ key }} and {{ alias }}_place = 1
    {%- endset %}
    {% do joins.append(join) %}
    {% do filled.update({alias: 'case when %s then coalesce(%s_filled, %s) else %s end' % (is_blank, alias, cell, cell)}) %}
  {% endfor %}
  {% set condition = basket_sql._where_of_basket(source, key, where, named) if named
    else '(%s) and %s' % (where, basket_sql._filter_keeps_baskets_whole(source, key, where)) %}
  {% do return({'joins': joins | join, 'filled': filled, 'where': condition}) %}
{% endmacro %}


{# Inside the subquery, the names in `where` mean the basket's order fields first. #}
{% macro _where_of_basket(source, key, where, fields) -%}
exists (
  select 1
  from (
    select distinct basket_sql_basket {%- for field in fields %}, {{ basket_sql._quote(field) }}{% endfor %}
    from {{ basket_sql._with_order_fields(
      '(select *, %s as basket_sql_basket from %s as source)' % (key, source), ['basket_sql_basket'] + fields, ['basket_sql_basket'], fields
    ) }} as filled
  ) as basket_fields
  where basket_sql_basket = {{ key }} and ({{ where }})
)
{%- endmacro %}


{# A condition that fails if `where` keeps one line of each basket, and has no answer for others. #}
{% macro _filter_keeps_baskets_whole(source, key, where) -%}
(
  select case when max(kept) = 1 and max(kept * undecided) > 0 then {{ basket_sql._dialect('fail',
    "'where= keeps one line of each of ' || sum(kept) || ' baskets, as its columns are blank on the other lines. '"
    ~ " || 'Name those columns in order_fields= if they hold for the whole basket, or set order_fields=false.'"
  ) }} else true end
  from (
    select count(case when verdict then 1 end) as kept, count(*) - count(verdict) as undecided
    from (select {{ key }} as basket, ({{ where }}) as verdict from {{ source }} as source) as verdicts
    where basket is not null
    group by basket
  ) as baskets
)
{%- endmacro %}
