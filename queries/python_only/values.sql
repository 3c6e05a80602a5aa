{#
  Text as numbers, times and truth values. Files are always read in DuckDB, so this is its SQL.
  A reading is a kind and a spelling. It gives null for text that does not fit.
  A column that `is_checked` is known to fit, so a plain spelling needs only a cast.
#}

{% macro _read_as(text, reading, is_checked=false) -%}
  {% if is_checked and reading == ('float', 'plain') -%}
    nullif(try_cast({{ text }} as double), 'NaN')
  {%- elif is_checked and reading.spelling == 'plain' and reading.kind != 'list' -%}
    try_cast({{ text }} as {{ basket_sql._type_of_kind(reading.kind) }})
  {%- elif reading == ('boolean', 'plain') -%}
    case lower({{ text }}) when 'true' then true when 'false' then false end
  {%- elif reading.kind == 'boolean' -%}
    case
      when regexp_full_match({{ text }}, '-?\d+([.,]\d+)?') then regexp_matches({{ text }}, '^[^-]*[1-9]')
      else {{ basket_sql._truth_of(text) }}
    end
  {%- elif reading.kind == 'list' -%}
    {#- As JSON or Python writes one. -#}
    case when starts_with({{ text }}, '[') then
      coalesce(try(from_json({{ text }}, '["varchar"]')), try_cast({{ text }} as varchar[]))
    end
  {%- elif reading.kind in ('date', 'timestamp') -%}
    {{ basket_sql._read_time(text, reading.kind, reading.spelling) }}
  {%- else -%}
    {{ basket_sql._read_number(text, reading.kind, reading.spelling) }}
  {%- endif %}
{%- endmacro %}


{# On any engine. #}
{% macro _type_of_kind(kind) %}
  {% set double = basket_sql._dialect('double_type') %}
  {% do return({'integer': 'bigint', 'decimal': 'decimal(18, 6)', 'float': double}.get(kind, kind)) %}
{% endmacro %}


{# Looking at both ends first is many times as fast as trimming every value. #}
{% macro _trimmed(text) -%}
  case
    when {{ text }} between '!' and '~' and {{ text }}[-1] between '!' and '~' then {{ text }}
    else {{ basket_sql._without_spaces(text) }}
  end
{%- endmacro %}


{% macro _without_spaces(text) -%}
  nullif(trim({{ text }}, e' \t\r\n' || chr(160) || chr(8203) || chr(12288) || chr(65279)), '')
{%- endmacro %}


{#
  The spelling is 'plain', or the decimal mark. With a mark, a number may have grouped digits and a
  currency sign, and be negative as accountants write it: (12) or 12-. 12% is 0.12.
#}
{% macro _read_number(text, kind, spelling) %}
  {% set type = basket_sql._type_of_kind(kind) %}
  {% set mark, group = (',', '.') if spelling == ',' else ('.', ',') %}
  {% set fraction = '[' ~ mark ~ ']' ~ ('0*' if kind == 'integer' else '\\d*') %}
  {% set exponent = '' if kind == 'integer' else '([eE][-+]?\\d+)?' %}
  {% set bare_fraction = '' if kind == 'integer' else '|[' ~ mark ~ ']\\d+' %}
  {% if spelling == 'plain' %}
    {% set fits = '-?\\d+(' ~ fraction ~ ')?' ~ exponent ~ ('' if kind == 'integer' else '|-?(?i:inf|infinity)') %}
    {% set number = text %}
  {% else %}
    {% set grouped = "[1-9]\\d{0,2}([" ~ group ~ "''’\\pZ]\\d{2,3})*[" ~ group ~ "''’\\pZ]\\d{3}" %}
    {% set digits = '((\\d+|' ~ grouped ~ ')(' ~ fraction ~ ')?' ~ bare_fraction ~ ')' ~ exponent %}
    {% set currency = '(\\p{Sc}|USD|EUR|GBP|CHF)' %}
    {% set amount = '(' ~ currency ~ '\\pZ?[-−]?)?' ~ digits ~ '(\\pZ?' ~ currency ~ ')?' %}
    {% set fits = '[-−+]?' ~ amount ~ '|' ~ amount ~ '-|\\(' ~ amount ~ '\\)' %}
    {% set fits = fits ~ ('' if kind == 'integer' else '|[-−+]?' ~ digits ~ '\\pZ?%') %}
    {% set number -%}
      if(regexp_matches({{ text }}, '(^|[^eE])[-−(]'), '-', '')
      || replace(regexp_replace({{ text }}, '^[^\d{{ mark }}]+|\D+$|[{{ group }}''’\pZ]', '', 'g'), ',', '.')
      || if(ends_with({{ text }}, '%'), 'e-2', '')
    {%- endset %}
  {% endif %}
  {% do return(
    'case when regexp_full_match(' ~ text ~ ", '" ~ fits ~ "') then try_cast(" ~ number ~ ' as ' ~ type ~ ') end'
  ) %}
{% endmacro %}


{#
  The spelling is 'plain' for ISO 8601. With an offset it is 'local', for the time as it is written,
  or 'instant'. Otherwise it says which of day and month comes first in 01/02/2024, and those two
  also take the spellings that leave no doubt.
#}
{% macro _read_time(text, kind, spelling) -%}
  {% set iso, offset = '\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:[\\d:.]+', 'Z|UTC|[-+]\\d\\d(?::?\\d\\d)?' -%}
  {% if spelling == 'plain' -%}
    case when regexp_full_match({{ text }}, '\d{4}-\d\d-\d\d|{{ iso }}') then try_cast({{ text }} as {{ kind }}) end
  {%- elif spelling in ('local', 'instant') -%}
    {% set parts = text ~ ", '^(" ~ iso ~ ')\\s?(' ~ offset ~ ")$', " -%}
    {% set local = 'try_cast(regexp_extract(' ~ parts ~ '1) as timestamp)' -%}
    {% if spelling == 'instant' and kind == 'timestamp' -%}
      try_cast({{ local }} || replace(regexp_extract({{ parts }}2), 'UTC', 'Z') as timestamptz)
    {%- else -%}
      cast({{ local }} as {{ kind }})
    {%- endif %}
  {%- else -%}
    {% set order = '%d/%m' if spelling == 'day first' else '%m/%d' -%}
    {% set clock = '[ t,]+(\\d\\d?:[\\d:.]+ ?([ap]m)?)$' -%}
    {% set day -%}
      regexp_replace(
        regexp_replace(lower({{ text }}), '^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+|{{ clock }}', '', 'g'),
        '(?:(\d)(?:st|nd|rd|th)|(sep)t)?[-./, ]+', '\1\2/', 'g'
      )
    {%- endset -%}
    cast(
      case
        when regexp_full_match({{ day }}, '\d{4}/.*|\d{8}') then try_strptime({{ day }}, ['%Y/%m/%d', '%Y%m%d', '%Y/%b/%d'])
        when regexp_matches({{ day }}, '/\d\d$') then try_strptime({{ day }}, ['{{ order }}/%y', '%d/%b/%y', '%d/%B/%y', '%b/%d/%y'])
        when regexp_matches({{ day }}, '/\d{4}$') then try_strptime({{ day }}, ['{{ order }}/%Y', '%d/%b/%Y', '%d/%B/%Y', '%b/%d/%Y', '%B/%d/%Y'])
      end + (try_strptime(
        '1900 ' || coalesce(nullif(replace(regexp_extract(lower({{ text }}), '{{ clock }}', 1), ' ', ''), ''), '0:00'),
        ['%Y %H:%M', '%Y %H:%M:%S', '%Y %H:%M:%S.%f', '%Y %I:%M%p', '%Y %I:%M:%S%p']
      ) - timestamp '1900-01-01')
      as {{ kind }}
    )
  {%- endif %}
{%- endmacro %}


{# One row for the first and the last instant of each day and offset, with that offset, in seconds. #}
{% macro _daily_offsets(rows, column) %}
select unnest([min(instant), max(instant)]), round(local - instant)
from (
  select
    epoch({{ basket_sql._read_time('value', 'timestamp', 'instant') }}) as instant,
    epoch({{ basket_sql._read_time('value', 'timestamp', 'local') }}) as local
  from ({{ basket_sql._distinct_cells(rows, [column]) }})
)
where instant is not null
group by floor(instant / 86400), round(local - instant)
{% endmacro %}


{# One row per column and distinct value, with the column's place in `columns`. #}
{% macro _distinct_cells(rows, columns) %}
select place, {{ basket_sql._trimmed('cell') }} as value
from (
  select distinct
    {%- if columns | length == 1 %}
    {#- Unnesting would make this several times as slow. #}
    0 as place, cast({{ basket_sql._quote(columns[0]) }} as text) as cell
    {%- else %}
    unnest(range({{ columns | length }})) as place,
    unnest([{% for column in columns %}cast({{ basket_sql._quote(column) }} as text), {% endfor %}]) as cell
    {%- endif %}
  from {{ rows }} as source
)
{% endmacro %}


{#
  One row per column that has values: its place and, for each reading, a value that does not fit.
  In `guessing` what a column holds, an id is no number and a time of day is no date.
#}
{% macro _misfits(rows, columns, readings, guessing) %}
  {% set doubts = {
    'integer': '^0\\d|\\d{16}|[<mark>]',
    'float': '^0\\d|^\\d{16}|^\\d+[eE]\\d+$',
    'date': ':|^\\d+$',
    'timestamp': '^\\d+$',
  } if guessing else {} %}
select
  place
  {%- for reading in readings %},
  min(value) filter (
    where ({{ basket_sql._read_as('value', reading) }}) is null
    {%- if reading.kind in doubts %} or regexp_matches(value, '{{
      doubts[reading.kind].replace('<mark>', ',' if reading.spelling == ',' else '.')
    }}'){% endif %}
  )
  {%- endfor %}
from ({{ basket_sql._distinct_cells(rows, columns) }})
where not {{ basket_sql._is_missing('value') }}
group by place
{% endmacro %}


{# One row per column that has values without a digit: its place, and the first few of those. #}
{% macro _words(rows, columns, most) %}
select place, min(value, {{ most }})
from ({{ basket_sql._distinct_cells(rows, columns) }})
where not regexp_matches(value, '\d')
group by place
{% endmacro %}


{% macro _figures_only(rows, columns) -%}
  {% set cell = 'columns(%s)' % basket_sql._text_list(columns) -%}
  (select case when regexp_matches({{ basket_sql._text(cell) }}, '\d') then {{ cell }} end from {{ rows }} as source)
{%- endmacro %}


{# One row, if the rival reading fits the whole column too: a value that the two read differently. #}
{% macro _disagreement(rows, column, reading, rival) %}
select min(value) filter (where one <> other)
from (
  select
    value,
    {{ basket_sql._read_as('value', reading) }} as one,
    {{ basket_sql._read_as('value', rival) }} as other
  from ({{ basket_sql._distinct_cells(rows, [column]) }})
)
where one is not null
having count(other) = count(*) and bool_or(one <> other)
{% endmacro %}
