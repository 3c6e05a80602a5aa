{#
  A history is what one consumer did from the period's start until just before a cutoff. Spend and
  sensitivity are figures of a history: of the whole period, or of the time before a receipt.

  `histories.rows` has a row each: consumer, cutoff, last_day and days.
#}

{# `cutoffs` has the columns consumer and cutoff. #}
{% macro _histories(plan, data, cutoffs) %}
  {% set last_day = basket_sql._day_of(data.settings, '(cutoffs.cutoff - 1)') %}
  {% set select %}
    select
      cutoffs.consumer,
      cutoffs.cutoff,
      {{ last_day }} as last_day,
      {{ last_day }} - period.first_day + 1 as days
    from {{ cutoffs }} as cutoffs
    cross join {{ data.period }} as period
  {% endset %}
  {% do return({'rows': basket_sql._step(plan, 'histories', select), 'are_whole': false}) %}
{% endmacro %}


{% macro _whole_histories(data) %}
  {% set rows %}(
    select consumer, end_moment as cutoff, last_day, last_day - first_day + 1 as days
    from {{ data.consumers }} as consumers
    cross join {{ data.period }} as period
  ){% endset %}
  {% do return({'rows': rows, 'are_whole': true}) %}
{% endmacro %}


{#
  A row a history with facts, or a history and offer: totals of the facts before its cutoff.

  `facts` has the keys, a day and a moment. `figures` maps a name to sum, min or max and what to
  take it of. Running totals read each fact once, however many histories hold it.
#}
{% macro _history_totals(data, histories, facts, figures, keys=['consumer']) -%}
{% set listed = keys | join(', ') %}
{% if histories.are_whole %}
select totals.*, period.end_moment as cutoff, period.last_day
from (
  select
    {{ listed }}
    {%- for name, (total, value) in figures.items() %},
    {{ total }}({{ value }}) as {{ name }}
    {%- endfor %}
  from ({{ facts }}) as facts
  group by {{ listed }}
) as totals
cross join {{ data.period }} as period
{% else %}
with facts as ({{ facts }}),

timeline as (
  select {{ listed }}, day, moment, 1 as is_fact
    {%- for name, (total, value) in figures.items() %},
    {{ value }} as {{ name }}
    {%- endfor %}
  from facts
  union all
  select firsts.{{ keys | join(', firsts.') }}, last_day, cutoff, 0{{ ', null' * figures | length }}
  from {{ histories.rows }} as histories
  inner join (select {{ listed }}, min(moment) as moment from facts group by {{ listed }}) as firsts
    on firsts.consumer = histories.consumer and firsts.moment < histories.cutoff
),

running as (
  select {{ listed }}, day, moment, is_fact
    {%- for name, (total, value) in figures.items() %},
    {{ total }}({{ name }}) over so_far as {{ name }}
    {%- endfor %}
  from timeline
  window so_far as (
    partition by {{ listed }} order by day, moment, is_fact
    rows between unbounded preceding and current row
  )
)

select {{ listed }}, {{ figures | join(', ') }}, moment as cutoff, day as last_day
from running
where is_fact = 0
{% endif %}
{% endmacro %}
