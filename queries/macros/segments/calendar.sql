{# Times as the clocks of `timezone`, or else of UTC, show them, whatever the zone of the session. #}

{# A value of any type as text. A time goes by way of its text in UTC, which any type can be cast to. #}
{% macro _segment_label(value, timezone) -%}
  {%- if timezone -%}
  {%- set in_utc = basket_sql._plain_timestamp(basket_sql._dialect('portable_text', value)) -%}
  case when {{ basket_sql._has_time_type(value) }}
    then {{ basket_sql._dialect('portable_text', basket_sql._local_time(in_utc, timezone)) }} else {{ basket_sql._as_text(value) }} end
  {%- else -%}
  {{ basket_sql._as_text(value) }}
  {%- endif -%}
{%- endmacro %}
