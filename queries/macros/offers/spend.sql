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
{% set histories = basket_sql._whole_histories(data) %}
{% set daily_spend = '(' ~ basket_sql._daily_spend(data, histories) ~ ')' %}
select
  consumers.consumer_id
  {%- for column in basket_sql._spend_columns(bands) %},
  spend.{{ column }}
  {%- endfor %}
from ({{ basket_sql._spend_figures(histories, daily_spend, bands) }}) as spend
inner join {{ data.consumers }} as consumers on consumers.consumer = spend.consumer
order by consumers.consumer
{% endmacro %}


{# A row a history and day with a transaction. A refund counts against the day it was logged. #}
{% macro _daily_spend(data, histories) -%}
select histories.consumer, histories.cutoff, purchases.day, cast(sum(purchases.cents) as bigint) as cents
from {{ histories }} as histories
inner join {{ data.purchases }} as purchases
  on purchases.consumer = histories.consumer and purchases.moment < histories.cutoff
group by histories.consumer, histories.cutoff, purchases.day
{% endmacro %}


{# A row a history. Days without a transaction have no row to read, and count as 0. #}
{% macro _spend_figures(histories, daily_spend, bands) -%}
{% set bands = basket_sql._spend_bands(bands) %}
with totals as (
  select
    consumer,
    cutoff,
    count(*) as active_days,
    count(*) filter (where cents > 0) as spending_days,
    {{ basket_sql._double('sum(cents)') }} as cents,
    sum({{ basket_sql._double('cents') }} * cents) as squares,
    max(cents) as most,
    min(cents) filter (where cents > 0) as fewest
    {%- for column, condition in bands.items() %},
    count(*) filter (where {{ condition }}) as {{ column }}
    {%- endfor %}
  from {{ daily_spend }} as daily_spend
  group by consumer, cutoff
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
  days - coalesce(spending_days, 0) as days_no_spend
  {%- for column in bands %},
  coalesce({{ column }}, 0) as {{ column }}
  {%- endfor %}
from {{ histories }} as histories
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
