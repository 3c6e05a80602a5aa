{#
  The training set has one row per receipt of a coupon: whether it was used (see targets.sql), and
  the features that were known when it was received.

  A case is a consumer, a coupon and a cutoff, which here is the moment of the receipt. Its features
  come from its history: the consumer's events strictly before the cutoff. So they cannot see the
  future. Each query below lists facts with the moment at which they became known, and
  `_history_totals` adds up those before each cutoff. spend.sql and sensitivity.sql do the same.
#}

{#
  One row per coupon receipt that expires before the log ends, so that its outcome is known.

  `same_period` moves the cutoff to the period's end. That leaks the outcome, to show the harm.
#}
{% macro _receipt_cases(data, outcomes, same_period=false) -%}
(
  select
    consumer,
    outcomes.offer,
    {{ 'period.end_moment' if same_period else 'moment' }} as cutoff,
    moment,
    expiry,
    logged_at as received_at,
    viewed_moment is not null as viewed,
    used_moment is not null as used
  from {{ outcomes }} as outcomes
  inner join {{ data.coupons }} as coupons on coupons.offer = outcomes.offer
  cross join {{ data.period }} as period
  where expiry <= period.last_moment
)
{% endmacro %}


{# One row per history with a purchase: how many there were, how large and how recent. #}
{% macro _purchase_history(data, histories) -%}
with facts as (
  select
    consumer, day, moment, cents,
    1 as purchase_count,
    moment as latest,
    -- Logarithms are kept as whole billionths, which add up to the same in any order.
    cast(round(1e9 * ln({{ basket_sql._double('cents') }})) as bigint) as logarithms
  from {{ data.purchases }} as purchases
  where cents > 0
),

totals as ({{ basket_sql._history_totals(
  data, histories, 'facts', sums=['purchase_count', 'cents', 'logarithms'], maxima=['latest']
) }})

select
  consumer,
  cutoff,
  {{ basket_sql._double('purchase_count') }} as purchase_count,
  {{ basket_sql._double('cents') }} / (100 * purchase_count) as avg_purchase,
  -- The geometric mean, which one huge order hardly moves.
  exp({{ basket_sql._double('logarithms') }} / (1e9 * purchase_count)) / 100 as typical_purchase,
  {{ basket_sql._double('cutoff - latest') }} / {{ basket_sql._microseconds_in('days') }} as days_since_purchase
from totals
{% endmacro %}


{# One row per history with a receipt, or per history and offer: what had become of the receipts by then. #}
{% macro _offer_history(data, histories, outcomes, per='consumer') -%}
with receipts as (
  select outcomes.*, is_coupon
  from {{ outcomes }} as outcomes
  inner join {{ data.offers }} as offers on offers.offer = outcomes.offer
),

stages as (
  select consumer, offer, is_coupon, expiry, 'received' as stage, moment, 0 as wait from receipts
  union all
  select consumer, offer, is_coupon, expiry, 'viewed', viewed_moment, viewed_moment - moment from receipts
  where viewed_moment is not null
  union all
  select consumer, offer, is_coupon, expiry, 'used', used_moment, 0 from receipts
  where is_coupon and used_moment is not null
  union all
  select consumer, offer, is_coupon, expiry, 'expired', expiry, 0 from receipts
  where is_coupon and used_moment is null
),

facts as (
  select
    consumer, offer, moment, expiry, wait,
    {{ basket_sql._day_of('moment', data.settings.timezone) }} as day,
    case when stage = 'received' then 1 else 0 end as received,
    case when stage = 'received' and is_coupon then 1 else 0 end as coupons,
    case when stage = 'viewed' then 1 else 0 end as viewed,
    case when stage = 'used' then 1 else 0 end as used,
    case when stage = 'expired' then 1 else 0 end as expired
  from stages
),

totals as ({{ basket_sql._history_totals(
  data, histories, 'facts', per=per,
  sums=['received', 'coupons', 'viewed', 'used', 'expired', 'wait'], maxima=['expiry']
) }})

select
  {{ per }},
  cutoff,
  cast(received as bigint) as received,
  cast(used as bigint) as used,
  cast(coupons - used - expired as bigint) as pending,
  {{ basket_sql._double('viewed') }} / nullif(received, 0) as view_rate,
  {{ basket_sql._double('used') }} / nullif(coupons, 0) as use_rate,
  {{ basket_sql._double('wait') }} / nullif(viewed * {{ basket_sql._microseconds_in('hours') }}, 0)
    as avg_hours_to_view,
  -- Until the last receipt expires, a completion may be credited to it.
  case when expiry > cutoff
    then {{ basket_sql._double('expiry - cutoff') }} / {{ basket_sql._microseconds_in('days') }}
  end as days_left
from totals
{% endmacro %}


{#
  One row per case: the `keys`, then every feature.

  `steps` names the results of the queries above. Saved models refer to the features by these names.
#}
{% macro _feature_rows(data, steps, keys) -%}
select
  {{ keys | join(', ') }},
  -- What the consumer did, whichever coupon is in question.
  histories.days as history_days,
  avg_daily_spend, max_daily_spend, min_daily_spend, std_daily_spend, days_no_spend,
  {{ steps.bands | join(', ') }},
  baselines.baseline_spend,
  any_coupon.effective_spend as avg_effective_spend,
  any_coupon.sensitivity as avg_sensitivity,
  coalesce(bought.purchase_count, 0) / nullif(histories.days, 0) as purchases_per_day,
  bought.avg_purchase,
  bought.typical_purchase,
  bought.days_since_purchase,
  coalesce(offered.received, 0) as offers_received,
  coalesce(offered.used, 0) as coupons_used,
  coalesce(offered.pending, 0) as coupons_pending,
  offered.view_rate,
  offered.use_rate,
  offered.avg_hours_to_view,
  -- What they did with this coupon, and how their spend compares with its terms.
  coalesce(this_coupon.window_days, 0) as window_days,
  this_coupon.effective_spend,
  this_coupon.sensitivity,
  bought.avg_purchase / nullif(coupons.difficulty, 0) as purchase_to_difficulty,
  bought.typical_purchase / nullif(coupons.difficulty, 0) as typical_to_difficulty,
  spend.avg_daily_spend * coupons.duration / nullif(coupons.difficulty, 0) as pace_to_difficulty,
  coalesce(this_offered.received, 0) as this_coupon_received,
  coalesce(this_offered.used, 0) as this_coupon_used,
  coalesce(this_offered.pending, 0) as this_coupon_pending,
  coalesce(this_offered.days_left, 0) as this_coupon_days_left,
  -- The coupon and the consumer, as in profiles.sql.
  coupons.reward, coupons.difficulty, coupons.duration
  {{- basket_sql._feature_columns(steps.portfolio_flags, steps.portfolio_extras) }},
  consumers.complete_profile, consumers.age, consumers.income, consumers.tenure_days
  {{- basket_sql._feature_columns(steps.profile_flags, steps.profile_extras) }}
from {{ steps.cases }} as cases
inner join ({{ basket_sql._with_tenure(data) }}) as consumers on consumers.consumer = cases.consumer
inner join {{ data.coupons }} as coupons on coupons.offer = cases.offer
left join (
  select consumer, cutoff, avg(effective_spend) as effective_spend, avg(sensitivity) as sensitivity
  from {{ steps.this_coupon }}
  group by consumer, cutoff
) as any_coupon on any_coupon.consumer = cases.consumer and any_coupon.cutoff = cases.cutoff
{%- for name in ['histories', 'spend', 'baselines', 'bought', 'offered'] %}
left join {{ steps[name] }} as {{ name }}
  on {{ name }}.consumer = cases.consumer and {{ name }}.cutoff = cases.cutoff
{%- endfor %}
{%- for name in ['this_coupon', 'this_offered'] %}
left join {{ steps[name] }} as {{ name }}
  on {{ name }}.consumer = cases.consumer and {{ name }}.cutoff = cases.cutoff and {{ name }}.offer = cases.offer
{%- endfor %}
{% endmacro %}
