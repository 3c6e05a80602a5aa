{#
  Coupon sensitivity is how much more a consumer spends per day while a coupon is open, for each
  unit of money that the coupon asks them to spend (its difficulty):

    sensitivity     = (effective_spend - baseline_spend) / difficulty
    effective_spend = spend on the days in this coupon's windows / the number of those days
    baseline_spend  = spend on the days outside every coupon's windows / the number of those days

  A window starts with the whole day on which the consumer views the coupon or, in a log without views,
  receives it. For example, someone who spends 12 per day in the window and 2 on other days has
  sensitivity (12 - 2) / 5 = 2 to a coupon of difficulty 5. It is null if the coupon has no window, no
  day is free of coupons, or the difficulty is 0 or missing.
  It describes spending; uplift.sql estimates what a coupon causes.

  The four queries below find the windows, add up their days and spend, and work out the baseline and
  then the sensitivity. They do so for each history: a consumer's whole period or, in the training
  set, the time before a `cutoff`. Spend is summed in cents. daily_spend.sql explains the other names.
#}

{#
  One row per window: its first and last day, cut at the period's end.

  By default each view opens a window of the coupon's duration. With window='valid', a view opens one
  only for a coupon that is still valid, and it lasts until that expires.
#}
{% macro _coupon_windows(data, window) -%}
with uncut as (
  {%- if window == 'view' %}
  select consumer, views.offer, moment, day, day + cast(ceil(duration) as integer) - 1 as last_day
  from {{ data.views }} as views
  inner join {{ data.coupons }} as coupons on coupons.offer = views.offer
  {%- else %}
  select views.consumer, views.offer, views.moment, views.day, receipts.last_day
  from {{ data.views }} as views
  inner join ({{ basket_sql._receipts(data, data.coupons) }}) as receipts
    on receipts.consumer = views.consumer
    and receipts.offer = views.offer
    and views.moment >= receipts.moment
    and views.moment < receipts.expiry
  {%- endif %}
)

select consumer, offer, moment, day as first_day, least(uncut.last_day, period.last_day) as last_day
from uncut
cross join {{ data.period }} as period
{% endmacro %}


{#
  One row per history and viewed coupon: the number of days in its windows, and the spend on them.
  The offer 0 stands for all coupons together.
#}
{% macro _window_totals(data, histories, windows) -%}
with windows as (
  select consumer, offer, moment, first_day, last_day from {{ windows }}
  union all
  select consumer, 0, moment, first_day, last_day from {{ windows }}
),

-- Windows can overlap, and a day counts once. A span is the part of a window that no earlier one covers.
compared as (
  select
    windows.*,
    max(last_day) over (
      partition by consumer, offer order by moment, last_day
      rows between unbounded preceding and 1 preceding
    ) as covered_until
  from windows
),

spans as (
  select
    consumer,
    offer,
    moment as view_moment,
    first_day as view_day,
    case when covered_until >= first_day then covered_until + 1 else first_day end as first_day,
    last_day
  from compared
  where covered_until is null or covered_until < last_day
),

-- Spans are joined to transactions in blocks of 16 days, so that a long period does not slow the join.
in_blocks as (
  select
    spans.*,
    cast(floor(first_day / 16.0) as integer) as first_block,
    cast(floor(last_day / 16.0) as integer) as last_block
  from spans
),

-- Each span adds its days, and each transaction in it adds its cents. A history sees
-- them only once the view has happened.
facts as (
  select
    consumer, offer, view_day as day, view_moment as moment,
    last_day - first_day + 1 as days, last_day as open_until, 0 as cents
  from spans
  union all
  select
    blocks.consumer, blocks.offer, purchases.day, greatest(view_moment, purchases.moment),
    0, last_day, purchases.cents
  from {{ basket_sql._each_number('in_blocks', 'first_block', 'last_block', 'block') }} as blocks
  inner join {{ data.purchases }} as purchases
    on purchases.consumer = blocks.consumer
    and cast(floor(purchases.day / 16.0) as integer) = blocks.block
    and purchases.day between first_day and last_day
)

select
  consumer,
  cutoff,
  offer,
  -- A window that is still open counts only up to the history's last day.
  cast(case when open_until > last_day then days - (open_until - last_day) else days end as bigint)
    as window_days,
  {{ basket_sql._double('cents') }} as window_cents
-- sum(days), sum(cents) and max(open_until) per consumer and offer, over the facts before each cutoff.
from ({{ basket_sql._history_totals(
  data, histories, 'facts', per='consumer, offer', sums=['days', 'cents'], maxima=['open_until']
) }}) as totals
{% endmacro %}


{# One row per history: the mean daily spend outside every coupon's windows. #}
{% macro _baseline_spend(data, histories, window_totals) -%}
with outside_windows as (
  select
    histories.consumer,
    histories.cutoff,
    coalesce(spent.cents, 0) - coalesce(any_coupon.window_cents, 0) as free_cents,
    histories.days - coalesce(any_coupon.window_days, 0) as free_days
  from {{ histories }} as histories
  left join ({{ basket_sql._history_totals(data, histories, data.purchases, sums=['cents']) }}) as spent
    on spent.consumer = histories.consumer and spent.cutoff = histories.cutoff
  left join (select * from {{ window_totals }} where offer = 0) as any_coupon
    on any_coupon.consumer = histories.consumer and any_coupon.cutoff = histories.cutoff
)

select consumer, cutoff, free_cents / nullif(100 * free_days, 0) as baseline_spend
from outside_windows
{% endmacro %}


{# One row per history and viewed coupon: the mean daily spend in its windows, and the sensitivity. #}
{% macro _coupon_sensitivity(data, window_totals, baselines) -%}
with effective as (
  select consumer, cutoff, offer, window_days, window_cents / nullif(100 * window_days, 0) as effective_spend
  from {{ window_totals }}
)

select effective.*, (effective_spend - baseline_spend) / nullif(difficulty, 0) as sensitivity
from effective
inner join {{ baselines }} as baselines
  on baselines.consumer = effective.consumer and baselines.cutoff = effective.cutoff
inner join {{ data.offers }} as offers on offers.offer = effective.offer
{% endmacro %}
