{#
  Who is counted, as SQL expressions over a row of the source. A row stands for `observations`
  people, who together weigh `members`. It counts if it has a segment and weighs something.
  With `guarded`, a row whose weight or count is impossible stops the query.
#}
{% macro _segment_population(source, segment, weight=none, count=none, where=none, guarded=false) %}
  {% if segment is not string %}
    {% do exceptions.raise_compiler_error(
      "Name the column that holds the segments, as in segment='cluster'."
    ) %}
  {% endif %}
  {% set factors = [] %}
  {% set positive = [] %}
  {% set faults = [] %}
  {% for column in [count, weight] if column is not none %}
    {% set factor = basket_sql._double('source.' ~ basket_sql._quote(column)) %}
    {% do factors.append(factor) %}
    {% do positive.append(factor ~ ' > 0 and ' ~ factor ~ ' < ' ~ basket_sql._infinity()) %}
    {% do faults.append(factor ~ ' < 0 or ' ~ factor ~ ' = ' ~ basket_sql._infinity()) %}
  {% endfor %}
  {% if count is not none %}
    {% do faults.append(factors[0] ~ ' <> round(' ~ factors[0] ~ ')') %}
  {% endif %}
  {% set is_wanted = '(' ~ where ~ ')' if where else 'true' %}
  {% set weighs = positive | join(' and ') or 'true' %}
  {% if guarded and faults %}
    {% set refusal = basket_sql._fail(
      "'A weight is finite and not negative, and a count is whole too. Mend, or leave out with where, the row that weighs ' || coalesce("
      ~ basket_sql._text(factors | join(' * ')) ~ ", 'null')"
    ) %}
    {% set weighs %}case when {{ is_wanted }} and ({{ faults | join(' or ') }}) then {{ refusal }} else {{ weighs }} end{% endset %}
  {% endif %}
  {% do return({
    'rows': source ~ ' as source where ' ~ is_wanted,
    'segment': 'source.' ~ basket_sql._quote(segment),
    'weighs': weighs,
    'is_faulty': faults | join(' or ') or 'false',
    'weighted': weight is not none,
    'observations': factors[0] if count is not none else '1',
    'members': factors | join(' * ') or '1',
    'squares': (factors + factors[-1:]) | join(' * ') if weight is not none else none,
  }) %}
{% endmacro %}


{# A value as every engine spells it: 2.50 is 2.5, 2.0E7 is 20000000, NaN and empty text are null. #}
{% macro _segment_label(value) %}
  {%- set text = basket_sql._text(value) -%}
  case
    when not {{ basket_sql._has_type(value, 'float|double|real|decimal|numeric') }}
      then nullif({{ text }}, '')
    when lower({{ text }}) in ('nan', '-nan') then null
    when {{ basket_sql._first_match(text, '[eE](?:[-+]?0?[0-9]|[+]?1[0-5])$') }} is not null
      then {{ basket_sql._without_zeros(basket_sql._text('cast(' ~ text ~ ' as decimal(38, 22))')) }}
    when {{ text }} like '%.%' and lower({{ text }}) not like '%e%'
      then {{ basket_sql._without_zeros(text) }}
    else {{ text }}
  end
{%- endmacro %}


{% macro _without_zeros(fraction) %}
  {% do return("trim(trailing '.' from trim(trailing '0' from " ~ fraction ~ '))') %}
{% endmacro %}


{# A number of members as users see it: whole unless rows have weights. #}
{% macro _segment_size(members, weighted) %}
  {% do return(members if weighted else 'cast(' ~ members ~ ' as bigint)') %}
{% endmacro %}
