{# How much of a column of text is numbers or dates. The test is the same on every engine. #}

{% macro _text_shapes(rows, columns) %}
{%- set gap = '[ \u00a0\u202f]' %}
{%- set currency = '(?:' ~ gap ~ '?(?:[$¢-¥₠-₿%]|usd|eur|gbp|chf)' ~ gap ~ '?)?' %}
{%- set digits = "(?:[0-9]+(?:,[0-9]{2})*(?:(?:[.,'’]|" ~ gap ~ ')[0-9]{3})*(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]+)?' %}
{%- set month = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*' %}
{%- set day = '[0-9]{1,2}(?:st|nd|rd|th)?' %}
{%- set year = '(?:[0-9]{4}|[0-9]{2})' %}
{%- set dates = [
  '[0-9]{4}[-./ ](?:[0-9]{1,2}|' ~ month ~ ')[-./ ]' ~ day,
  day ~ '[-./][0-9]{1,2}[-./]' ~ year,
  day ~ '[-./ ]+' ~ month ~ '[-./, ]+' ~ year,
  month ~ '[-./ ]+' ~ day ~ '[-./, ]+' ~ year,
] %}
{%- set date = '^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?(?:' ~ dates | join('|') ~ ')' %}
{%- set shapes = {
  'code': '^0[0-9]+$|^[0-9]{16}',
  'integer': '^-?[0-9]+$',
  'float': '^[-−+(]?' ~ currency ~ '[-−]?' ~ digits ~ currency ~ '[-)]?$',
  'date': date ~ '$',
  'timestamp': date ~ '[ t,]+[0-9]{1,2}:[0-9]{2}',
  'mixed': '[0-9]',
} %}
-- One row for each column and shape of text: its values, its cells, its commonest value's, and an example.
with cells as (
  {%- for column in columns %}
  select {{ column }} as column_number, trim({{ basket_sql._text('value_' ~ column) }}) as cell, count(*) as copies
  from {{ rows }} as counted
  group by 2
  {{ 'union all' if not loop.last }}
  {%- endfor %}
),

shaped as (
  select
    *,
    case
      when {{ basket_sql._first_match('cell', '[0-9]') }} is null then 'word'
      {%- for shape, pattern in shapes.items() %}
      when {{ basket_sql._first_match('lower(cell)', pattern) }} is not null then '{{ shape }}'
      {%- endfor %}
    end as shape
  from cells
  where cell <> ''
)

select column_number, shape, count(*), cast(sum(copies) as bigint), max(copies), min({{ basket_sql._dialect('binary_order', 'cell') }})
from shaped
group by column_number, shape
{% endmacro %}
