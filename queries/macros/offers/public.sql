{# The tables that dbt models call. offers.yml documents them. #}

{% macro daily(portfolio, profile, transcript, window='view', wide=false, coupons=none, consumer_id=none) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_daily(plan, portfolio, profile, transcript, window, wide, coupons, consumer_id, **kwargs)) }}
{% endmacro %}

{% macro _plan_daily(plan, portfolio, profile, transcript, window='view', wide=false, coupons=none, consumer_id=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._daily(plan, data, window, wide, coupons, consumer_id)) %}
{% endmacro %}


{% macro spend(portfolio, profile, transcript, bands=none) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_spend(plan, portfolio, profile, transcript, bands, **kwargs)) }}
{% endmacro %}

{% macro _plan_spend(plan, portfolio, profile, transcript, bands=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._spend(plan, data, bands)) %}
{% endmacro %}


{% macro sensitivity(portfolio, profile, transcript, window='view', wide=false, coupons=none) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_sensitivity(plan, portfolio, profile, transcript, window, wide, coupons, **kwargs)) }}
{% endmacro %}

{% macro _plan_sensitivity(plan, portfolio, profile, transcript, window='view', wide=false, coupons=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._sensitivity(plan, data, window, wide, coupons)) %}
{% endmacro %}


{% macro targets(portfolio, profile, transcript, wide=false, coupons=none) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_targets(plan, portfolio, profile, transcript, wide, coupons, **kwargs)) }}
{% endmacro %}

{% macro _plan_targets(plan, portfolio, profile, transcript, wide=false, coupons=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._targets(plan, data, wide, coupons)) %}
{% endmacro %}


{% macro profile_features(portfolio, profile, transcript, age_bands=none, income_bands=none, categories=none) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_profile_features(plan, portfolio, profile, transcript, age_bands, income_bands, categories, **kwargs)) }}
{% endmacro %}

{% macro _plan_profile_features(plan, portfolio, profile, transcript, age_bands=none, income_bands=none, categories=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._profile_features(plan, data, age_bands, income_bands, categories)) %}
{% endmacro %}


{% macro portfolio_features(portfolio, profile, transcript, categories=none) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_portfolio_features(plan, portfolio, profile, transcript, categories, **kwargs)) }}
{% endmacro %}

{% macro _plan_portfolio_features(plan, portfolio, profile, transcript, categories=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._portfolio_features(plan, data, categories)) %}
{% endmacro %}


{% macro training_set(portfolio, profile, transcript, window='view', bands=none, age_bands=none, income_bands=none, categories=none) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_training_set(plan, portfolio, profile, transcript, window, bands, age_bands, income_bands, categories, **kwargs)) }}
{% endmacro %}

{% macro _plan_training_set(plan, portfolio, profile, transcript, window='view', bands=none, age_bands=none, income_bands=none, categories=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._training_set(plan, data, window, bands, age_bands, income_bands, categories)) %}
{% endmacro %}


{% macro offer_summary(portfolio, profile, transcript) %}
  {% set plan = basket_sql._new_plan() %}
  {{ basket_sql._chain(plan, basket_sql._plan_offer_summary(plan, portfolio, profile, transcript, **kwargs)) }}
{% endmacro %}

{% macro _plan_offer_summary(plan, portfolio, profile, transcript) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._offer_summary(data)) %}
{% endmacro %}
