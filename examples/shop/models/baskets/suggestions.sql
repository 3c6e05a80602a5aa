-- What to suggest beside each order of the last day.
{{ config(materialized='staged') }}

{% set last_day -%}
    (select * from {{ ref('orders') }} where ordered_on = (select max(ordered_on) from {{ ref('orders') }}))
{%- endset %}

{{ basket_sql.recommend(
    ref('purchases'), basket='order_id', item='product', carts=last_day, min_support=0.005, top_k=3
) }}
