{# The SQL for a fragment on the engine in use. standard.sql lists the fragments. #}
{% macro _dialect(fragment) %}
  {% do return(adapter.dispatch(fragment, 'basket_sql')(*varargs)) %}
{% endmacro %}


{# The top 63 bits of a text's MD5: the same number on every engine. #}
{% macro _hash(text) %}
  {% do return(basket_sql._dialect('hash_text', 'md5(' ~ text ~ ')')) %}
{% endmacro %}


{#
  A column of any type as a double. A word for a missing value is null, and other text that is no
  plain number stops the query. A bare cast would not do: each engine takes other spellings, and
  Spark without ANSI mode makes null of the rest.
#}
{% macro _number(value) -%}
  {%- set text = 'trim(' ~ basket_sql._text(value) ~ ')' -%}
  {%- set plain = '^[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)?$' -%}
  case
    when {{ basket_sql._dialect('is_number', value) }}
      then {{ basket_sql._dialect('column_as_double', value) }}
    when {{ value }} is null or {{ basket_sql._is_missing(text) }} then null
    when {{ basket_sql._first_match(text, plain) }} is not null
      then {{ basket_sql._double(text) }}
    when {{ basket_sql._dialect('fail', "'The value \"' || " ~ text ~ " || '\" is not a plain number. Correct it, or leave its row out with where=.'") }}
      then null
  end
{%- endmacro %}


{# Whether a value of any type is null or empty text. #}
{% macro _is_blank(value) -%}
  {{ value }} is null or ({{ basket_sql._dialect('may_be_word', value) }} and {{ basket_sql._text(value) }} = '')
{%- endmacro %}


{# A list of those values that are not null. #}
{% macro _present_values(values) %}
  {% do return(basket_sql._dialect('present_values', values | join(', '))) %}
{% endmacro %}


{% macro _list(elements) %}
  {% do return(basket_sql._dialect('list_of', elements | join(', '))) %}
{% endmacro %}


{% macro _double(expression) %}
  {% do return('cast(' ~ expression ~ ' as ' ~ basket_sql._dialect('double_type') ~ ')') %}
{% endmacro %}


{% macro _infinity() %}
  {% do return(basket_sql._double("'Infinity'")) %}
{% endmacro %}


{# The whole part of a quotient of integers that are not negative. #}
{% macro _divide(dividend, divisor) %}
  {% set operator = basket_sql._dialect('integer_division') %}
  {% do return('((' ~ dividend ~ ') ' ~ operator ~ ' (' ~ divisor ~ '))') %}
{% endmacro %}


{# An integer wide enough for a product of counts. #}
{% macro _wide(integer) %}
  {% do return('cast(' ~ integer ~ ' as ' ~ basket_sql._dialect('wide_type') ~ ')') %}
{% endmacro %}


{# In a select list: a row for each integer from first to last. #}
{% macro _each_integer(first, last) %}
  {% do return(basket_sql._dialect('each_integer', first ~ ', ' ~ last)) %}
{% endmacro %}


{# Whether an expression's type is one of those that a regular expression names. #}
{% macro _has_type(expression, pattern) %}
  {% set type = basket_sql._dialect('type_function') ~ '(' ~ expression ~ ')' %}
  {% set name = 'lower(' ~ basket_sql._text(type) ~ ')' %}
  {% do return(basket_sql._first_match(name, '^(?:' ~ pattern ~ ')') ~ ' is not null') %}
{% endmacro %}


{# Whether a value is a timestamp. #}
{% macro _has_time_type(value, zoned_only=false) %}
  {% do return(basket_sql._dialect('has_time_type', value, zoned_only)) %}
{% endmacro %}


{# A date or text as a timestamp without a zone. #}
{% macro _plain_timestamp(value) %}
  {% do return('cast(' ~ value ~ ' as ' ~ basket_sql._dialect('plain_timestamp_type') ~ ')') %}
{% endmacro %}


{# Statements that suit the session to large steps or, if `local`, only its transaction. #}
{% macro _tuning(local, for_chain=false) %}
  {% do return(basket_sql._dialect('tuning', local, for_chain)) %}
{% endmacro %}


{# A relation of literal numbers. #}
{% macro _values(columns, rows) -%}
select * from (values
  {%- for row in rows or [[0] * columns | length] %}
  ({% for value in row %}{{ basket_sql._double("'%r'" % value) if value is float else basket_sql._literal(value) }}{{ ', ' if not loop.last }}{% endfor %}){{ ',' if not loop.last }}
  {%- endfor %}
) as given ({{ columns | join(', ') }}){{ ' where false' if not rows }}
{%- endmacro %}


{# Users' names and values, written into SQL so that they stay text. #}

{% macro _quote(name) %}
  {% do return(basket_sql._dialect('quote_name', name | string)) %}
{% endmacro %}


{% macro _literal(value) %}
  {% if value is none %}
    {% do return('null') %}
  {% elif value is boolean or value is number %}
    {% do return(value | string | lower) %}
  {% endif %}
  {% do return(basket_sql._dialect('quote_text', value | string)) %}
{% endmacro %}


{% macro _text(expression) %}
  {% do return('cast(' ~ expression ~ ' as ' ~ basket_sql._dialect('text_type') ~ ')') %}
{% endmacro %}


{# The first group of a pattern's first match, or null. #}
{% macro _first_group(text, pattern) %}
  {% set found = basket_sql._dialect('first_group', text, basket_sql._literal(pattern)) %}
  {% do return('nullif(' ~ found ~ ", '')") %}
{% endmacro %}


{# The first part of a text that fits a pattern, or null. #}
{% macro _first_match(text, pattern) %}
  {% do return(basket_sql._first_group(text, '(' ~ pattern ~ ')')) %}
{% endmacro %}


{# What the clocks of a time zone, or else of UTC, show at so many microseconds since 1970. #}
{% macro _wall_clock(microseconds, timezone) %}
  {% set zone = basket_sql._literal(timezone or 'UTC') %}
  {% do return(basket_sql._dialect('wall_clock', microseconds, zone)) %}
{% endmacro %}


{# A step's rows in slices, because DuckDB reads each 122,880 rows of a table on one thread. #}
{% macro _spread(plan, relation, threads) %}
  {% set rows = basket_sql._row_count(plan, relation) %}
  {% if threads < 2 or not rows or rows < 2000 or rows > 500000 * threads %}
    {% do return(relation) %}
  {% endif %}
  {% set slices = [] %}
  {% for slice in range(threads) %}
    {% do slices.append('select * from %s where rowid %% %d = %d' % (relation, threads, slice)) %}
  {% endfor %}
  {% do return('(' ~ slices | join(' union all ') ~ ')') %}
{% endmacro %}


{# As `_look_up`, for a step of any size. A large one stays as it is, so that its join can spill. #}
{% macro _look_up_step(plan, step, columns) %}
  {% set is_small = (basket_sql._row_count(plan, step) or 0) < 500000 %}
  {% do return(basket_sql._dialect('look_up', step, columns) if is_small else step) %}
{% endmacro %}


{# Whether steps must store rows in the order they come in. Threads cannot share a step that does. #}
{% macro _keep_row_order(plan, keep) %}
  {% do basket_sql._dialect('keep_row_order', plan, keep) %}
{% endmacro %}


{# Stop a runaway step early. That costs DuckDB its other threads, and Spark its other tasks. #}
{% macro _stop_after(rows) %}
  {% do return('' if rows is none else basket_sql._dialect('stop_after', rows)) %}
{% endmacro %}


{% macro _try_double(value) %}
  {% do return(basket_sql._dialect('try_double', value)) %}
{% endmacro %}


{% macro _column_as_double(value) %}
  {% do return(basket_sql._dialect('column_as_double', value)) %}
{% endmacro %}
