name: shop
version: "1.0.0"
profile: shop

flags:
  send_anonymous_usage_stats: false

models:
  shop:
    +materialized: table

vars:
  # The offer tables are flat, and name their columns for their roles.
  offer_columns: {offer_id: offer_id, consumer_id: consumer_id, amount: amount, joined: joined}
  offer_categories:
    gender: [F, M, O]
    joined_year: [2022, 2023, 2024, 2025]
    offer_type: [bogo, discount]
    channel: [email, mobile, social, web]
