{# Whether an expression's type is one of those that a regular expression names. #}
{% macro _has_type(expression, pattern) %}
  {% set type = adapter.dispatch('type_function', 'basket_sql')() ~ '(' ~ expression ~ ')' %}
  {% set name = 'lower(' ~ basket_sql._text(type) ~ ')' %}
  {% do return(basket_sql._first_match(name, '^(?:' ~ pattern ~ ')') ~ ' is not null') %}
{% endmacro %}

{% macro default__type_function() %}typeof{% endmacro %}

{% macro postgres__type_function() %}pg_typeof{% endmacro %}


{# PostgreSQL asks this of every row, where a regular expression would be slow. #}
{% macro _has_fraction_type(value) %}
  {% do return(adapter.dispatch('has_fraction_type', 'basket_sql')(value)) %}
{% endmacro %}

{% macro default__has_fraction_type(value) -%}
  {{ basket_sql._has_type(value, 'float|double|decimal') }}
{%- endmacro %}

{% macro postgres__has_fraction_type(value) -%}
  pg_typeof({{ value }}) in ('real', 'double precision', 'numeric')
{%- endmacro %}


{# Whether a value is a timestamp. #}
{% macro _has_time_type(value, zoned_only=false) %}
  {% do return(adapter.dispatch('has_time_type', 'basket_sql')(value, zoned_only)) %}
{% endmacro %}

{% macro default__has_time_type(value, zoned_only) -%}
  typeof({{ value }}) like 'TIMESTAMP{{ ' WITH TIME ZONE' if zoned_only else '%' }}'
{%- endmacro %}

{% macro postgres__has_time_type(value, zoned_only) -%}
  pg_typeof({{ value }}) in (regtype 'timestamptz'{{ ", regtype 'timestamp'" if not zoned_only }})
{%- endmacro %}

{% macro spark__has_time_type(value, zoned_only) -%}
  typeof({{ value }}) like 'timestamp{{ '%' if not zoned_only }}'
{%- endmacro %}


{# A date or text as a timestamp without a zone. #}
{% macro _plain_timestamp(value) %}
  {% do return('cast(' ~ value ~ ' as ' ~ adapter.dispatch('plain_timestamp_type', 'basket_sql')() ~ ')') %}
{% endmacro %}

{% macro default__plain_timestamp_type() %}timestamp{% endmacro %}

{% macro spark__plain_timestamp_type() %}timestamp_ntz{% endmacro %}


{# A list of texts as one, with commas. #}
{% macro _joined_text(list) %}
  {% do return(adapter.dispatch('joined_text', 'basket_sql')(list)) %}
{% endmacro %}

{% macro default__joined_text(list) %}array_to_string({{ list }}, ', '){% endmacro %}

{% macro spark__joined_text(list) %}array_join({{ list }}, ', '){% endmacro %}


{# A value of any type as text that depends neither on the session's zone nor on its style of dates. #}
{% macro _portable_text(value) %}
  {% do return(adapter.dispatch('portable_text', 'basket_sql')(value)) %}
{% endmacro %}

{% macro default__portable_text(value) -%}
  case when typeof({{ value }}) = 'TIMESTAMP WITH TIME ZONE'
    then cast(timezone('UTC', try_cast({{ value }} as timestamptz)) as text) else cast({{ value }} as text) end
{%- endmacro %}

{% macro postgres__portable_text(value) -%}
  {%- set iso = '(to_jsonb(' ~ value ~ ") #>> '{}')" -%}
  case
    when pg_typeof({{ value }}) not in ('date', 'timestamp', 'timestamptz') then cast({{ value }} as text)
    when pg_typeof({{ value }}) in ('date', 'timestamp') then replace({{ iso }}, 'T', ' ')
    else replace(to_jsonb(timezone('UTC', cast({{ iso }} as timestamptz))) #>> '{}', 'T', ' ')
  end
{%- endmacro %}

{% macro spark__portable_text(value) -%}
  {%- set options = "map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')" -%}
  case when typeof({{ value }}) = 'timestamp'
    then cast(cast(get_json_object(to_json(named_struct('v', {{ value }}), {{ options }}), '$.v') as timestamp_ntz) as string)
    else cast({{ value }} as string)
  end
{%- endmacro %}


{# Sort keys for a column of any type, which put text in code point order. #}
{% macro _any_type_order(column) %}
  {% do return(adapter.dispatch('any_type_order', 'basket_sql')(column)) %}
{% endmacro %}

{% macro default__any_type_order(column) %}
  {% do return(column) %}
{% endmacro %}

{% macro postgres__any_type_order(column) %}
  case when pg_typeof({{ column }}) in (pg_typeof(text ''), pg_typeof(varchar ''), pg_typeof(char ''))
    then {{ basket_sql._text(column) }} end collate "C", {{ column }}
{% endmacro %}
