{# The rows that go to scikit-learn. #}

{# Each consumer with each coupon, as of the period's end. #}
{% macro _new_offer_cases(data) %}
(
  select consumer, offer, end_moment as cutoff
  from {{ data.consumers }} as consumers
  cross join {{ data.coupons }} as coupons
  cross join {{ data.period }} as period
)
{% endmacro %}


{#
  A row a case: these columns of it, then the named features. A one-hot column whose value
  does not occur in this data is 0.
#}
{% macro _model_rows(features, keys, names, consumers=none) -%}
select
  cases.{{ keys | join(', cases.') }}
  {%- for name in names %},
  {% if name.startswith('is_coupon_') -%}
  case when {{ basket_sql._is_coupon(name['is_coupon_' | length:]) }} then 1 else 0 end
  {%- elif name == 'complete_profile' -%}
  case when consumers.complete_profile then 1 else 0 end
  {%- else -%}
  {{ features.columns.get(name, 0) }}
  {%- endif %} as feature_{{ loop.index }}
  {%- endfor %}
from {{ features.tables }}
{%- if consumers %}
where cases.consumer between {{ consumers[0] }} and {{ consumers[1] }}
{%- endif %}
order by cases.{{ keys | join(', cases.') }}
{% endmacro %}


{# The coupons that a model could not tell from another by their terms. #}
{% macro _lookalike_coupons(data) %}
select id_text
from (
  select
    offer,
    id_text,
    count(*) over (partition by offer_type, channels, reward, difficulty, duration) as alike
  from {{ data.coupons }} as coupons
) as compared
where alike > 1
order by offer
{% endmacro %}
