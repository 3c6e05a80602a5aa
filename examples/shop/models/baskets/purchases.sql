-- A staged model sees the quantity column in here. Any other model must be given quantity=.
{{ config(materialized='ephemeral') }}

select order_id, product, store, quantity from {{ ref('orders') }}
