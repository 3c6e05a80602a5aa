{# Thresholds, compared in whole numbers so that 7 of 100 passes 0.07. #}

{# The decimal that the user typed, as [numerator, denominator]. #}
{% macro _as_fraction(number) %}
  {% set mantissa, _, exponent = (number | string | lower).partition('e') %}
  {% set whole, _, decimals = mantissa.partition('.') %}
  {% set places = decimals | length - (exponent or 0) | int %}
  {% set digits = (whole ~ decimals) | int %}
  {% do return([digits, 10 ** places] if places >= 0 else [digits * 10 ** (0 - places), 1]) %}
{% endmacro %}


{# Whether the product of the counts `above` over that of the counts `below` reaches a threshold. #}
{% macro _reaches(above, below, threshold) %}
  {% set numerator, denominator = basket_sql._as_fraction(threshold) %}
  {% if numerator == 0 %}
    {% do return('true') %}
  {% elif above | length > 1 or numerator + denominator > 1000000 %}
    {% set numerator, denominator = basket_sql._wide(numerator), basket_sql._wide(denominator) %}
  {% endif %}
  {% do return(([denominator] + above) | join(' * ') ~ ' >= ' ~ ([numerator] + below) | join(' * ')) %}
{% endmacro %}


{# The fewest baskets that make an itemset frequent, among `total`. #}
{% macro _min_count(settings) %}
  {% if settings.min_support is none %}
    {% do return('cast(' ~ settings.min_count ~ ' as bigint)') %}
  {% endif %}
  {% set numerator, denominator = basket_sql._as_fraction(settings.min_support) %}
  {% set is_wide = denominator > 1000000 %}
  {# Adding all but one of the denominator rounds up. Wide numbers may be decimals, whose division rounds. #}
  {% set padded = '%s * total + %s' % (basket_sql._wide(numerator) if is_wide else numerator, denominator - 1) %}
  {% set whole = '%s - mod(%s, %s)' % (padded, padded, denominator) if is_wide else padded %}
  {% set count = 'cast(%s as bigint)' % basket_sql._dialect('divide', whole, denominator) %}
  {% do return('greatest(%s, %d)' % (count, settings.min_count) if settings.min_count else count) %}
{% endmacro %}


{% macro _wide(integer) %}cast({{ integer }} as {{ basket_sql._dialect('wide_type') }}){% endmacro %}
