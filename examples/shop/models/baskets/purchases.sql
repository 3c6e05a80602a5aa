{{ config(materialized='ephemeral') }}

select order_id, product, store from {{ ref('orders') }} where quantity > 0
