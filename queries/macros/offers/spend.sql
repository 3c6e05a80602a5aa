{# A row a consumer: daily spend's mean, extremes and spread, and the days in each band. #}
{% macro spend(portfolio, profile, transcript, bands=none) %}
  {% set plan = basket_sql._new_plan() %}
  {% set select = basket_sql._plan_spend(plan, portfolio, profile, transcript, bands, **kwargs) %}
  {{ basket_sql._chain(plan, select) }}
{% endmacro %}


{% macro _plan_spend(plan, portfolio, profile, transcript, bands=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._spend(plan, data, bands)) %}
{% endmacro %}


{% macro _spend(plan, data, bands=none) %}
select
  consumers.consumer_id
  {%- for column in basket_sql._spend_columns(bands) %},
  spend.{{ column }}
  {%- endfor %}
from ({{ basket_sql._spend_figures(data, basket_sql._whole_histories(data), bands) }}) as spend
inner join {{ data.consumers }} as consumers on consumers.consumer = spend.consumer
order by consumers.consumer
{% endmacro %}


{# A row a consumer and day with a transaction. A refund counts against the day it was logged. #}
{% macro _daily_spend(data) -%}
select consumer, day, max(moment) as moment, cast(sum(cents) as bigint) as cents
from {{ data.purchases }} as purchases
group by consumer, day
{% endmacro %}


{# A row a history whose cutoff falls among a day's transactions: the spend of the earlier ones. #}
{% macro _cut_day_spend(data, histories) -%}
select histories.consumer, cutoff, cast(sum(cents) filter (where moment < cutoff) as bigint) as cents
from {{ histories.rows }} as histories
inner join {{ data.purchases }} as purchases
  on purchases.consumer = histories.consumer and purchases.day = histories.last_day
group by histories.consumer, cutoff
having min(moment) < cutoff and max(moment) >= cutoff
{% endmacro %}


{# A row a history. Days without a transaction have no row to read, and count as 0. #}
{% macro _spend_figures(data, histories, bands) -%}
{% set bands = basket_sql._spend_bands(bands) %}
{% set figures = {
  'active_days': ['sum', '1'],
  'spending_days': ['sum', 'case when cents > 0 then 1 end'],
  'cents': ['sum', basket_sql._double('cents')],
  'squares': ['sum', basket_sql._double('cents') ~ ' * cents'],
  'most': ['max', 'cents'],
  'fewest': ['min', 'case when cents > 0 then cents end'],
} %}
{% for column, condition in bands.items() %}
  {% do figures.update({column: ['sum', 'case when ' ~ condition ~ ' then 1 end']}) %}
{% endfor %}
{% set whole_days = basket_sql._history_totals(data, histories, basket_sql._daily_spend(data), figures) %}
with totals as (
  {%- if histories.are_whole %}
  {{ whole_days }}
  {%- else %}
  select consumer, cutoff{% for name, (total, value) in figures.items() %}, {{ total }}({{ name }}) as {{ name }}{% endfor %}
  from (
    select consumer, cutoff, {{ figures | join(', ') }} from ({{ whole_days }}) as whole_days
    union all
    select consumer, cutoff, {{ figures.values() | map('last') | join(', ') }}
    from ({{ basket_sql._cut_day_spend(data, histories) }}) as cut_days
  ) as parts
  group by consumer, cutoff
  {%- endif %}
)

select
  histories.consumer,
  histories.cutoff,
  {{ basket_sql._offer_ratio('coalesce(cents, 0)', '100 * days') }} as avg_daily_spend,
  case
    when active_days = days then {{ basket_sql._double('most') }} / 100
    when days > 0 then {{ basket_sql._double('greatest(most, 0)') }} / 100
  end as max_daily_spend,
  {{ basket_sql._double('fewest') }} / 100 as min_daily_spend,
  sqrt({{ basket_sql._offer_ratio('greatest(days * squares - cents * cents, 0)', 'days * (days - 1)') }}) / 100
    as std_daily_spend,
  days - cast(coalesce(spending_days, 0) as bigint) as days_no_spend
  {%- for column in bands %},
  cast(coalesce({{ column }}, 0) as bigint) as {{ column }}
  {%- endfor %}
from {{ histories.rows }} as histories
left join totals on totals.consumer = histories.consumer and totals.cutoff = histories.cutoff
{% endmacro %}


{# Each band's column and condition. A band holds its upper edge. #}
{% macro _spend_bands(edges) %}
  {% set edges = basket_sql._offer_edges('bands', edges, [5, 10, 15, 20]) %}
  {% set bands = {} %}
  {% for low in [0] + edges %}
    {% set name, above = basket_sql._edge_name(low), 'cents > ' ~ (low * 100) | round | int %}
    {% if loop.last %}
      {% do bands.update({'days_over_' ~ name: above}) %}
    {% else %}
      {% do bands.update({
        'days_' ~ name ~ '_to_' ~ basket_sql._edge_name(loop.nextitem):
          above ~ ' and cents <= ' ~ (loop.nextitem * 100) | round | int
      }) %}
    {% endif %}
  {% endfor %}
  {% do return(bands) %}
{% endmacro %}


{% macro _spend_columns(bands) %}
  {% do return(
    ['avg_daily_spend', 'max_daily_spend', 'min_daily_spend', 'std_daily_spend', 'days_no_spend']
    + basket_sql._spend_bands(bands) | list
  ) %}
{% endmacro %}
