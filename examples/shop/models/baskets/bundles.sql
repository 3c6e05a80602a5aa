{{ config(materialized='staged') }}

with maximal as (
    {{ basket_sql.itemsets(ref('purchases'), basket='order_id', item='product', min_count=15, kind='maximal') }}
)

select itemset as products, baskets from maximal where length >= 3
