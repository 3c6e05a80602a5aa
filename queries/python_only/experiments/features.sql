{# The rows that go to scikit-learn. experiments/features.py says what a feature is. #}

{# One row per customer, with a number. These follow the ids, or else the order of the rows. #}
{% macro _numbered_customers(source, id, names) -%}
select
  row_number() over (order by {{ basket_sql._id_order(basket_sql._quote(id)) if id else 'basket_sql_place' }})
    as basket_sql_customer
  {%- for name in names %},
  {{ basket_sql._quote(name) }}
  {%- endfor %}
from (select {{ basket_sql._dialect('row_id') }} as basket_sql_place, source.* from {{ source }} as source) as placed
{% endmacro %}


{# One row per value of a category that enough customers share, the commonest first. #}
{% macro _common_values(customers, name, fewest, most) -%}
select category, count(*) as customers
from (select {{ basket_sql._as_text(basket_sql._quote(name)) }} as category from {{ customers }}) as given
where category is not null
group by category
having count(*) >= {{ fewest }}
order by count(*) desc, {{ basket_sql._dialect('binary_order', 'category') }}
limit {{ most }}
{% endmacro %}


{#
  One row per customer: their features as numbers, which are null where a value is missing.

  A time is the days since 1970. A category has a column for each of its common values, so any other
  value is 0 in them all.
#}
{% macro _encoded_features(customers, features, first, last) -%}
{%- set numbers = [] %}
{%- for feature in features %}
  {%- set column = basket_sql._quote(feature.name) %}
  {%- if feature.kind == 'text' %}
    {%- for category in feature.categories %}
      {%- do numbers.append('cast(%s = %s as integer)' % (basket_sql._as_text(column), basket_sql._literal(category))) %}
    {%- endfor %}
  {%- elif feature.kind == 'boolean' %}
    {%- do numbers.append('cast(%s as integer)' % column) %}
  {%- elif feature.kind == 'timestamp' %}
    {%- do numbers.append('%s / 8.64e10' % basket_sql._dialect('epoch_microseconds', column)) %}
  {%- else %}
    {%- set number = basket_sql._double(column) %}
    {%- do numbers.append('case when abs(%s) < %s then %s end' % (number, basket_sql._infinity(), number)) %}
  {%- endif %}
{%- endfor -%}
select
  {%- for number in numbers %}
  {{ basket_sql._double(number) }} as feature_{{ loop.index }}{{ ',' if not loop.last }}
  {%- endfor %}
from {{ customers }}
where basket_sql_customer between {{ first }} and {{ last }}
order by basket_sql_customer
{% endmacro %}
