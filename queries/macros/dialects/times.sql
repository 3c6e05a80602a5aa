{# Microseconds since 1970 in UTC. A date or a timestamp without a zone is taken as UTC. #}
{% macro _epoch_microseconds(time) %}
  {% do return(adapter.dispatch('epoch_microseconds', 'basket_sql')(time)) %}
{% endmacro %}

{% macro default__epoch_microseconds(time) %}epoch_us({{ time }}){% endmacro %}

{% macro postgres__epoch_microseconds(time) -%}
  cast(extract(epoch from {{ time }}) * 1000000 as bigint)
{%- endmacro %}

{% macro spark__epoch_microseconds(time) -%}
  case
    when typeof({{ time }}) = 'timestamp' then unix_micros(cast({{ time }} as timestamp))
    else timestampdiff(microsecond, timestamp_ntz '1970-01-01', cast({{ time }} as timestamp_ntz))
  end
{%- endmacro %}


{# What the clocks of a time zone, or else of UTC, show at so many microseconds since 1970. #}
{% macro _wall_clock(microseconds, timezone) %}
  {% set zone = basket_sql._literal(timezone or 'UTC') %}
  {% do return(adapter.dispatch('wall_clock', 'basket_sql')(microseconds, zone)) %}
{% endmacro %}

{% macro default__wall_clock(microseconds, zone) -%}
  {%- if zone == "'UTC'" -%}
    make_timestamp({{ microseconds }})
  {%- else -%}
    timezone({{ zone }}, make_timestamptz({{ microseconds }}))
  {%- endif -%}
{%- endmacro %}

{% macro postgres__wall_clock(microseconds, zone) -%}
  timezone({{ zone }}, to_timestamp(({{ microseconds }}) / 1000000.0))
{%- endmacro %}

{% macro spark__wall_clock(microseconds, zone) -%}
  convert_timezone(
    'UTC', {{ zone }},
    timestamp_ntz '1970-01-01' + ({{ microseconds }}) * interval '0.000001' second
  )
{%- endmacro %}
