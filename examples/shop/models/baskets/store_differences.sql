{{ config(materialized='staged') }}

{{ basket_sql.compare(
    ref('purchases'), basket='order_id', item='product', by='store', groups=['Harbour', 'Hill'],
    min_support=0.02
) }}
