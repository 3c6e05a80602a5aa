-- Only a staged model could see a quantity column in here, so returns are dropped by hand.
{{ config(materialized='ephemeral') }}

select order_id, product, store from {{ ref('orders') }} where quantity > 0
