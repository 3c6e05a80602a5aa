{# A row a consumer and day: the spend, and the coupons viewed, open and used. #}
{% macro daily(portfolio, profile, transcript, window='view', wide=false, coupons=none, consumer_id=none) %}
  {% set plan = basket_sql._new_plan() %}
  {% set select = basket_sql._plan_daily(plan, portfolio, profile, transcript, window, wide, coupons, consumer_id, **kwargs) %}
  {{ basket_sql._chain(plan, select) }}
{% endmacro %}


{% macro _plan_daily(plan, portfolio, profile, transcript, window='view', wide=false, coupons=none, consumer_id=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._daily(plan, data, window, wide, coupons, consumer_id)) %}
{% endmacro %}


{% macro _daily(plan, data, window='view', wide=false, coupons=none, consumer_id=none) %}
{% do basket_sql._check_wide(wide, coupons) %}
{% set data = basket_sql._one_consumer(plan, data, consumer_id) %}
{% set marks = basket_sql._step(plan, 'coupon_days', basket_sql._coupon_days(data, window)) %}
{% set wide_coupons = basket_sql._wide_coupons(plan, data, coupons) if wide else [] %}
{% set columns = {} %}
{% for state in ['viewed', 'open', 'used'] %}
  {% set condition = "marks.state = '" ~ state ~ "'" %}
  {% for coupon in wide_coupons %}
    {% set count = 'count(*) filter (where ' ~ condition ~ ' and ' ~ basket_sql._is_coupon(coupon) ~ ')' %}
    {% do columns.update({state ~ '_' ~ coupon: count ~ ' > 0'}) %}
  {% else %}
    {% do columns.update({state: basket_sql._dialect('offer_list', 'coupons.offer_id', 'coupons.offer', condition)}) %}
  {% endfor %}
{% endfor %}
{% set headings = basket_sql._headings(columns) %}
with calendar as (
  select {{ basket_sql._each_integer('first_day', 'last_day') }} as day from {{ data.period }}
),

marked as (
  select
    marks.consumer,
    marks.day
    {%- for name, expression in columns.items() %},
    {{ expression }} as {{ basket_sql._quote(headings[name]) }}
    {%- endfor %}
  from {{ marks }} as marks
  inner join {{ data.coupons }} as coupons on coupons.offer = marks.offer
  group by marks.consumer, marks.day
)

select
  consumers.consumer_id,
  {{ basket_sql._shown_day(data.settings, 'calendar.day') }} as day,
  {{ basket_sql._double('coalesce(daily_spend.cents, 0)') }} / 100 as spend
  {%- for name in headings.values() %},
  coalesce(marked.{{ basket_sql._quote(name) }}, {{ 'false' if wide else basket_sql._dialect('no_offers') }})
    as {{ basket_sql._quote(name) }}
  {%- endfor %}
from {{ data.consumers }} as consumers
cross join calendar
left join ({{ basket_sql._daily_spend(data) }}) as daily_spend
  on daily_spend.consumer = consumers.consumer and daily_spend.day = calendar.day
left join marked on marked.consumer = consumers.consumer and marked.day = calendar.day
order by consumers.consumer, calendar.day
{% endmacro %}


{# A row a consumer, coupon, day and state. A coupon is open on the days of its window. #}
{% macro _coupon_days(data, window) -%}
with days as (
  select consumer, offer, day, 'viewed' as state
  from {{ data.views }} as views
  union
  select consumer, offer, {{ basket_sql._each_integer('first_day', 'last_day') }}, 'open'
  from ({{ basket_sql._coupon_windows(data, window) }}) as windows
  union
  select consumer, offer, {{ basket_sql._day_of(data.settings, 'used_moment') }}, 'used'
  from ({{ basket_sql._receipt_outcomes(data, data.coupons) }}) as outcomes
  where used_moment is not null
)

select days.*
from days
inner join {{ data.consumers }} as consumers on consumers.consumer = days.consumer
{% endmacro %}


{# The same data with one consumer in it, if one is named. #}
{% macro _one_consumer(plan, data, consumer_id) %}
  {% if consumer_id is none %}
    {% do return(data) %}
  {% endif %}
  {% set select %}
    select * from {{ data.consumers }} as consumers
    where id_text = {{ basket_sql._literal(basket_sql._given_id_text(consumer_id)) }}
  {% endset %}
  {% set consumer = basket_sql._step(plan, 'one_consumer', select) %}
  {% if basket_sql._row_count(plan, consumer) == 0 %}
    {% do exceptions.raise_compiler_error(
      "There is no consumer '" ~ consumer_id ~ "' in the profile"
      ~ (' with complete details' if data.settings.complete_only else '')
      ~ '. Give the whole id, as it stands there.'
    ) %}
  {% endif %}
  {% set narrowed = data.copy() %}
  {% do narrowed.update({'consumers': consumer}) %}
  {% do return(narrowed) %}
{% endmacro %}
