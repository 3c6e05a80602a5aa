{#
  The features of a consumer are age, income and tenure, and those of a coupon are its terms.
  Tenure is the number of days from joining to the period's start or, in a log without dates, to the
  latest joining date. Categories and bands follow as one-hot columns: 1 where the row has that value,
  and otherwise 0. The table's extra columns come last. run/offers/columns.sql lists all those.
#}

{# One row per consumer, with their tenure. #}
{% macro _with_tenure(data) -%}
select consumers.*, counted_to.day - consumers.joined_day as tenure_days
from {{ data.consumers }} as consumers
cross join (
  {%- if data.settings.dated %}
  select first_day as day from {{ data.period }}
  {%- else %}
  select max(joined_day) as day from {{ data.all_consumers }}
  {%- endif %}
) as counted_to
{% endmacro %}


{# One row per consumer: their features. #}
{% macro _profile_features(plan, data, age_bands=none, income_bands=none, categories=none) -%}
select
  consumer_id, complete_profile, age, income, tenure_days
  {{- basket_sql._feature_columns(
    basket_sql._profile_flags(plan, data, age_bands, income_bands, categories),
    basket_sql._extra_features(plan, data, 'profile', categories)
  ) }}
from ({{ basket_sql._with_tenure(data) }}) as consumers
where {{ data.lists_are_sound }}
order by consumer
{% endmacro %}


{# One row per coupon: its features. #}
{% macro _portfolio_features(plan, data, categories=none) -%}
select
  offer_id, reward, difficulty, duration
  {{- basket_sql._feature_columns(
    basket_sql._portfolio_flags(plan, data, categories),
    basket_sql._extra_features(plan, data, 'portfolio', categories)
  ) }}
from {{ data.coupons }} as coupons
where {{ data.lists_are_sound }}
order by offer
{% endmacro %}
