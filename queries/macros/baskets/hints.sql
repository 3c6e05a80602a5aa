{# Small looks at encoded baskets, for the notices that Python gives. #}

{# One row: the greatest N, the baskets that hold the commonest item, and its support. #}
{% macro _basket_extent(encoded) -%}
select max(total), max(baskets), max({{ basket_sql._double('baskets') }} / total)
from {{ encoded.item_counts }}
{%- endmacro %}


{# One row: the support of the item in the given place, or of the rarest if there are fewer. #}
{% macro _support_in_place(encoded, place) -%}
select min(support)
from (
  select {{ basket_sql._double('baskets') }} / total as support
  from {{ encoded.item_counts }}
  order by support desc
  limit {{ place }}
) as commonest
{%- endmacro %}


{# A row is a name that several items share but for its case: the first and last spelling. #}
{% macro _case_twins(encoded) -%}
select min({{ basket_sql._text('item') }}) as first_spelling, max({{ basket_sql._text('item') }})
from {{ encoded.item_counts }}
group by lower({{ basket_sql._text('item') }})
having min({{ basket_sql._text('item') }}) <> max({{ basket_sql._text('item') }})
order by first_spelling
{%- endmacro %}
