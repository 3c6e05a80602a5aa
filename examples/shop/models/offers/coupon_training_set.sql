{{ config(materialized='staged') }}

{{ basket_sql.training_set(
    ref('portfolio'),
    ref('profile'),
    ref('transcript'),
    columns=var('offer_columns'),
    categories=var('offer_categories')
) }}
