{# The offer tables that dbt models call. offers.yml documents them, and run/offers/ checks their options. #}

{% macro offer_summary(
  portfolio, profile, transcript, columns=none, events=none, time_unit=none, timezone=none, start=none,
  end=none, complete_only=false, unknown_age=118, refunds='net', extra_columns=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, dict(
    columns=columns, events=events, time_unit=time_unit, timezone=timezone, start=start, end=end,
    complete_only=complete_only, unknown_age=unknown_age, refunds=refunds, extra_columns=extra_columns
  )) %}
  {% do return(basket_sql._chain(plan, basket_sql._offer_summary(data))) %}
{% endmacro %}


{% macro daily(
  portfolio, profile, transcript, window='view', wide=false, coupons=none, consumer_id=none, columns=none,
  events=none, time_unit=none, timezone=none, start=none, end=none, complete_only=false, unknown_age=118,
  refunds='net', extra_columns=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, dict(
    columns=columns, events=events, time_unit=time_unit, timezone=timezone, start=start, end=end,
    complete_only=complete_only, unknown_age=unknown_age, refunds=refunds, extra_columns=extra_columns
  )) %}
  {% do return(basket_sql._chain(plan, basket_sql._daily(plan, data, window, wide, coupons, consumer_id))) %}
{% endmacro %}


{% macro spend(
  portfolio, profile, transcript, bands=none, columns=none, events=none, time_unit=none, timezone=none,
  start=none, end=none, complete_only=false, unknown_age=118, refunds='net', extra_columns=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, dict(
    columns=columns, events=events, time_unit=time_unit, timezone=timezone, start=start, end=end,
    complete_only=complete_only, unknown_age=unknown_age, refunds=refunds, extra_columns=extra_columns
  )) %}
  {% do return(basket_sql._chain(plan, basket_sql._spend(plan, data, bands))) %}
{% endmacro %}


{% macro sensitivity(
  portfolio, profile, transcript, window='view', wide=false, coupons=none, columns=none, events=none,
  time_unit=none, timezone=none, start=none, end=none, complete_only=false, unknown_age=118, refunds='net',
  extra_columns=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, dict(
    columns=columns, events=events, time_unit=time_unit, timezone=timezone, start=start, end=end,
    complete_only=complete_only, unknown_age=unknown_age, refunds=refunds, extra_columns=extra_columns
  )) %}
  {% do return(basket_sql._chain(plan, basket_sql._sensitivity(plan, data, window, wide, coupons))) %}
{% endmacro %}


{% macro targets(
  portfolio, profile, transcript, wide=false, coupons=none, columns=none, events=none, time_unit=none,
  timezone=none, start=none, end=none, complete_only=false, unknown_age=118, refunds='net', extra_columns=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, dict(
    columns=columns, events=events, time_unit=time_unit, timezone=timezone, start=start, end=end,
    complete_only=complete_only, unknown_age=unknown_age, refunds=refunds, extra_columns=extra_columns
  )) %}
  {% do return(basket_sql._chain(plan, basket_sql._targets(plan, data, wide, coupons))) %}
{% endmacro %}


{% macro profile_features(
  portfolio, profile, transcript, age_bands=none, income_bands=none, categories=none, columns=none,
  events=none, time_unit=none, timezone=none, start=none, end=none, complete_only=false, unknown_age=118,
  refunds='net', extra_columns=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, dict(
    columns=columns, events=events, time_unit=time_unit, timezone=timezone, start=start, end=end,
    complete_only=complete_only, unknown_age=unknown_age, refunds=refunds, extra_columns=extra_columns
  )) %}
  {% set select = basket_sql._profile_features(plan, data, age_bands, income_bands, categories) %}
  {% do return(basket_sql._chain(plan, select)) %}
{% endmacro %}


{% macro portfolio_features(
  portfolio, profile, transcript, categories=none, columns=none, events=none, time_unit=none, timezone=none,
  start=none, end=none, complete_only=false, unknown_age=118, refunds='net', extra_columns=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, dict(
    columns=columns, events=events, time_unit=time_unit, timezone=timezone, start=start, end=end,
    complete_only=complete_only, unknown_age=unknown_age, refunds=refunds, extra_columns=extra_columns
  )) %}
  {% do return(basket_sql._chain(plan, basket_sql._portfolio_features(plan, data, categories))) %}
{% endmacro %}


{% macro training_set(
  portfolio, profile, transcript, window='view', bands=none, age_bands=none, income_bands=none,
  categories=none, columns=none, events=none, time_unit=none, timezone=none, start=none, end=none,
  complete_only=false, unknown_age=118, refunds='net', extra_columns=none
) %}
  {% set plan = basket_sql._new_plan() %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, dict(
    columns=columns, events=events, time_unit=time_unit, timezone=timezone, start=start, end=end,
    complete_only=complete_only, unknown_age=unknown_age, refunds=refunds, extra_columns=extra_columns
  )) %}
  {% set select = basket_sql._training_set(plan, data, window, bands, age_bands, income_bands, categories) %}
  {% do return(basket_sql._chain(plan, select)) %}
{% endmacro %}
