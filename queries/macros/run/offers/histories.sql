{#
  A history is what one consumer did from the period's start until just before a cutoff. A relation of
  histories has the columns consumer, cutoff, last_day and days. In `data.whole_histories`, every
  consumer has one, whose cutoff is the period's end.
#}

{# One row per history that these cases need. #}
{% macro _histories(data, cases) -%}
with cutoffs as (
  select distinct consumer, cutoff, {{ basket_sql._day_of('(cutoff - 1)', data.settings.timezone) }} as last_day
  from {{ cases }} as cases
)

select cutoffs.*, cutoffs.last_day - period.first_day + 1 as days
from cutoffs
cross join {{ data.period }} as period
{% endmacro %}


{#
  One row per history with facts, or per history and offer: the totals of the facts before its cutoff.

  `facts` has the columns in `per`, a day, a moment and the columns to total. The cutoffs are sorted in
  among the facts, so running totals read each fact once, however many histories hold it.
#}
{% macro _history_totals(data, histories, facts, sums, maxima=[], minima=[], per='consumer') -%}
{%- set columns = sums + maxima + minima -%}
{%- set functions = ['sum'] * sums | length + ['max'] * maxima | length + ['min'] * minima | length -%}
{%- if histories == data.whole_histories -%}
select totals.*, period.end_moment as cutoff, period.last_day
from (
  select {{ per }}{% for name in columns %}, {{ functions[loop.index0] }}({{ name }}) as {{ name }}{% endfor %}
  from {{ facts }} as facts
  group by {{ per }}
) as totals
cross join {{ data.period }} as period
{%- else -%}
with timeline as (
  select {{ per }}, day, moment, 1 as is_fact, {{ columns | join(', ') }}
  from {{ facts }} as facts
  union all
  select {{ per }}, last_day, cutoff, 0{{ ', null' * columns | length }}
  from {{ histories }} as histories
  inner join (select {{ per }}, min(moment) as first_moment from {{ facts }} as facts group by {{ per }})
    as firsts using (consumer)
  where first_moment < cutoff
),

running as (
  select
    {{ per }}, day, moment, is_fact
    {%- for name in columns %},
    {{ functions[loop.index0] }}({{ name }}) over so_far as {{ name }}
    {%- endfor %}
  from timeline
  -- A cutoff comes before the facts of its own moment.
  window so_far as (
    partition by {{ per }} order by day, moment, is_fact
    rows between unbounded preceding and current row
  )
)

select {{ per }}, {{ columns | join(', ') }}, moment as cutoff, day as last_day
from running
where is_fact = 0
{%- endif %}
{% endmacro %}


{# The `figures` that `_spend_features` takes. A cutoff can fall within a day, whose earlier part counts. #}
{% macro _history_days(data, histories, bands) -%}
{%- set sums = ['active_days', 'spending_days', 'cents', 'squares'] + bands | list -%}
with whole_days as ({{ basket_sql._day_figures(basket_sql._daily_spend(data), bands) }})
{%- if histories == data.whole_histories %}

select whole_days.*, end_moment as cutoff from whole_days cross join {{ data.period }} as period
{%- else %},

cut_days as (
  select histories.consumer, cutoff, cast(sum(case when moment < cutoff then cents end) as bigint) as cents
  from {{ histories }} as histories
  inner join {{ data.purchases }} as purchases
    on purchases.consumer = histories.consumer and purchases.day = histories.last_day
  group by histories.consumer, cutoff
  having min(moment) < cutoff and max(moment) >= cutoff
)

select consumer, cutoff, most, least_positive, {{ sums | join(', ') }}
from ({{ basket_sql._history_totals(data, histories, 'whole_days', sums, ['most'], ['least_positive']) }})
  as totals
union all
select consumer, cutoff, most, least_positive, {{ sums | join(', ') }}
from ({{ basket_sql._day_figures('select * from cut_days', bands) }}) as figures
{%- endif %}
{% endmacro %}
