-- Staged, so the search goes on until a level is empty.
{{ config(materialized='staged') }}

{{ basket_sql.rules(
    ref('purchases'), basket='order_id', item='product', min_support=0.005, min_confidence=0.25
) }}
