{#
  The spend features summarize a consumer's daily spend x (see daily_spend.sql) over n days:

    avg_daily_spend   sum(x) / n
    max_daily_spend   the largest x
    min_daily_spend   the smallest x above 0
    std_daily_spend   the sample standard deviation: sqrt((n * sum(x^2) - sum(x)^2) / (n * (n - 1)))
    days_no_spend     the number of days with x <= 0
    days_5_to_10 ...  the number of days in each band, here with 5 < x <= 10

  The n days are a history: the whole period or, in the training set, the time before a `cutoff`.
  Days without a transaction count as x = 0 but have no rows. So the first query says what each day
  with a transaction adds to a few totals, and the second works the features out from those totals.
#}

{# One row per day with a transaction: what it adds to each total. #}
{% macro _day_figures(days, bands) -%}
select
  days.*,
  1 as active_days,
  case when cents > 0 then 1 else 0 end as spending_days,
  {{ basket_sql._double('cents') }} * cents as squares,
  cents as most,
  case when cents > 0 then cents end as least_positive
  {%- for name, (low, high) in bands.items() %},
  case when cents > {{ low }}{{ ' and cents <= ' ~ high if not loop.last }} then 1 else 0 end as {{ name }}
  {%- endfor %}
from ({{ days }}) as days
{% endmacro %}


{#
  One row per history: its spend features.

  A row of `figures` holds the figures of one of the history's days, or the totals of several.
#}
{% macro _spend_features(histories, figures, bands) -%}
with totals as (
  select
    histories.consumer,
    histories.cutoff,
    days,
    sum(active_days) as active_days,
    cast(coalesce(sum(spending_days), 0) as bigint) as spending_days,
    {{ basket_sql._double('coalesce(sum(cents), 0)') }} as cents,
    coalesce(sum(squares), 0) as squares,
    {{ basket_sql._double('max(most)') }} as most,
    {{ basket_sql._double('min(least_positive)') }} as least_positive
    {%- for name in bands %},
    cast(coalesce(sum({{ name }}), 0) as bigint) as {{ name }}
    {%- endfor %}
  from {{ histories }} as histories
  left join ({{ figures }}) as figures
    on figures.consumer = histories.consumer and figures.cutoff = histories.cutoff
  group by histories.consumer, histories.cutoff, days
)

select
  consumer,
  cutoff,
  cents / nullif(100 * days, 0) as avg_daily_spend,
  -- A day without transactions has spend 0, which is more than a day of refunds.
  case when most > 0 or active_days = days then most / 100 when days > 0 then 0 end as max_daily_spend,
  least_positive / 100 as min_daily_spend,
  sqrt(greatest(days * squares - cents * cents, 0) / nullif(days * (days - 1), 0)) / 100 as std_daily_spend,
  days - spending_days as days_no_spend,
  {{ bands | join(', ') }}
from totals
{% endmacro %}
