-- One query, so it can be a view. It needs max_len, and finds the quantity column by its name.
{{ config(materialized='view') }}

{{ basket_sql.rules(ref('orders'), basket='order_id', item='product', min_support=0.01, max_len=2) }}
