{% macro _check_wide(wide, coupons) %}
  {% if coupons is not none and not wide %}
    {% do exceptions.raise_compiler_error('coupons= picks the columns of a wide table. Set wide=True too.') %}
  {% endif %}
{% endmacro %}


{# The coupons that get columns of their own. #}
{% macro _wide_coupons(plan, data, coupons) %}
  {% set select = 'select id_text from ' ~ data.coupons ~ ' as coupons order by offer' %}
  {% set known = (basket_sql._fetch(plan, select) or []) | map('first') | list %}
  {% set chosen = [] %}
  {% for coupon in basket_sql._offer_values(plan, coupons, select, "coupons=['bogo_5', 'save_4']") %}
    {% do chosen.append(basket_sql._given_id_text(coupon)) %}
  {% endfor %}
  {% for coupon in chosen if known %}
    {% do basket_sql._offer_choice('coupon', coupon, known) %}
  {% endfor %}
  {% do return(chosen) %}
{% endmacro %}


{% macro _is_coupon(coupon) %}
  {% do return('coupons.id_text = ' ~ basket_sql._literal(basket_sql._given_id_text(coupon))) %}
{% endmacro %}


{# A row a consumer and a column a coupon, from rows of consumer and offer. `used` is never null. #}
{% macro _column_a_coupon(plan, data, pairs, column, coupons) -%}
select
  consumers.consumer_id
  {%- for coupon, heading in basket_sql._headings(basket_sql._wide_coupons(plan, data, coupons), ['consumer_id']).items() %},
  {% if column == 'used' -%}
  count(*) filter (where pairs.used and {{ basket_sql._is_coupon(coupon) }}) > 0
  {%- else -%}
  max(pairs.{{ column }}) filter (where {{ basket_sql._is_coupon(coupon) }})
  {%- endif %} as {{ basket_sql._quote(heading) }}
  {%- endfor %}
from {{ data.consumers }} as consumers
left join {{ pairs }} as pairs on pairs.consumer = consumers.consumer
left join {{ data.coupons }} as coupons on coupons.offer = pairs.offer
group by consumers.consumer, consumers.consumer_id
order by consumers.consumer
{% endmacro %}
