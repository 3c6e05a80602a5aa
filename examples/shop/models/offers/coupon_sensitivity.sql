-- A staged model can look at the data, so it finds the coupons that become columns.
{{ config(materialized='staged') }}

{{ basket_sql.sensitivity(
    ref('portfolio'), ref('profile'), ref('transcript'), columns=var('offer_columns'), wide=true
) }}
