{#
  Who is counted, as SQL expressions over a row of the source. A row stands for `observations`
  people, who together weigh `members`. It counts if it has a segment and weighs something.
  With `fold_case`, a segment goes by its commonest spelling.
  With `guarded`, a row whose weight or count is impossible stops the query.
#}
{% macro _segment_population(
  source, segment, weight=none, count=none, where=none, fold_case=false, timezone=none, guarded=false
) %}
  {% if segment is not string %}
    {% do exceptions.raise_compiler_error(
      "Name the column that holds the segments, as in segment='cluster'."
    ) %}
  {% endif %}
  {% set factors = [] %}
  {% set positive = [] %}
  {% set faults = [] %}
  {% for column in [count, weight] if column is not none %}
    {% set factor = basket_sql._dialect('column_as_double', 'source.' ~ basket_sql._quote(column)) %}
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
    {% set refusal = basket_sql._dialect('fail',
      "'A weight is finite and not negative, and a count is whole too. Mend, or leave out with where, the row that weighs ' || coalesce("
      ~ basket_sql._text(factors | join(' * ')) ~ ", 'null')"
    ) %}
    {% set weighs %}case when {{ is_wanted }} and ({{ faults | join(' or ') }}) then {{ refusal }} else {{ weighs }} end{% endset %}
  {% endif %}
  {% set value = 'source.' ~ basket_sql._quote(segment) %}
  {% set observations = factors[0] if count is not none else '1' %}
  {% set spellings %}
    left join (
      select
        {{ value }} as basket_sql_spelling,
        first_value({{ value }}) over (
          partition by lower({{ basket_sql._text(value) }})
          order by coalesce(sum({{ observations }}), 0) desc, {{ basket_sql._dialect('binary_order', basket_sql._text(value)) }}
        ) as basket_sql_commonest
      from {{ source }} as source
      where {{ is_wanted }}
      group by {{ value }}
    ) as basket_sql_spellings on basket_sql_spelling = {{ value }}
  {% endset %}
  {% do return({
    'rows': source ~ ' as source' ~ (spellings if fold_case else '') ~ ' where ' ~ is_wanted,
    'column': segment,
    'segment': 'basket_sql_commonest' if fold_case else value,
    'fold_case': fold_case,
    'timezone': timezone,
    'weighs': weighs,
    'is_faulty': faults | join(' or ') or 'false',
    'weighted': weight is not none,
    'observations': observations,
    'members': factors | join(' * ') or '1',
    'squares': (factors + factors[-1:]) | join(' * ') if weight is not none else none,
  }) %}
{% endmacro %}


{# A number of members as users see it: whole unless rows have weights. #}
{% macro _segment_size(members, weighted) %}
  {% do return(members if weighted else 'cast(' ~ members ~ ' as bigint)') %}
{% endmacro %}
