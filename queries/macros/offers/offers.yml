version: 2

macros:
  - name: offer_summary
    description: One row with the size of the input, its period, and the events that were dropped, by cause.
    arguments:
      - &portfolio {name: portfolio, description: A table with one row per offer.}
      - &profile {name: profile, description: A table with one row per consumer.}
      - &transcript {name: transcript, description: A table with one row per event.}
      - &columns {name: columns, description: "The column that plays each role, as in {'amount': 'total',
          'income': none}. A flat log needs offer_id and amount here."}
      - &events {name: events, description: "The log's names for the events transaction, received, viewed
          and completed, as in {'received': 'sent'}."}
      - &time_unit {name: time_unit, description: "What the log's time column holds: hours (the default),
          days, minutes, seconds or timestamp."}
      - &timezone {name: timezone, description: The time zone whose calendar days to use.}
      - &start {name: start, description: A time on the period's first day.}
      - &end {name: end, description: A time on the period's last day.}
      - &complete_only {name: complete_only, description: Leave out consumers with incomplete profiles.}
      - &unknown_age {name: unknown_age, description: The age that stands for an unknown age.}
      - &refunds {name: refunds, description: Subtract refunds from spend (net) or leave them out (ignore).}
      - &extra_columns {name: extra_columns, description: "Further columns to use as features, each with its
          table, as in ['profile.region']. They are numbers, unless categories lists their values."}

  - name: daily
    description: One row per consumer and day, with the spend and the coupons viewed, open and used.
    arguments: [*portfolio, *profile, *transcript,
      &window {name: window, description: "A window lasts the coupon's duration (view), or ends at its
        expiry (valid)."},
      &wide {name: wide, description: Give each coupon columns of its own.},
      &coupons {name: coupons, description: The ids of the coupons that get columns. Needed with wide.},
      {name: consumer_id, description: "The one consumer to show, as in the profile."},
      *columns, *events, *time_unit, *timezone, *start, *end, *complete_only, *unknown_age, *refunds,
      *extra_columns]

  - name: spend
    description: One row per consumer, with the mean, extremes and spread of daily spend, and the days in
      each band.
    arguments: [*portfolio, *profile, *transcript,
      &bands {name: bands, description: "The upper edges of the bands: 5, 10, 15 and 20 by default."},
      *columns, *events, *time_unit, *timezone, *start, *end, *complete_only, *unknown_age, *refunds,
      *extra_columns]

  - name: sensitivity
    description: One row per consumer and coupon, with the mean daily spend in the coupon's window, the
      mean on days free of coupons, and their difference divided by the difficulty.
    arguments: [*portfolio, *profile, *transcript, *window, *wide, *coupons,
      *columns, *events, *time_unit, *timezone, *start, *end, *complete_only, *unknown_age, *refunds,
      *extra_columns]

  - name: targets
    description: One row per consumer and coupon, which says whether it was received, and whether it was
      viewed and then completed in time.
    arguments: [*portfolio, *profile, *transcript, *wide, *coupons,
      *columns, *events, *time_unit, *timezone, *start, *end, *complete_only, *unknown_age, *refunds,
      *extra_columns]

  - name: profile_features
    description: One row per consumer, with age, income and tenure, and one-hot columns for gender, the
      two bands, and the year and month of joining.
    arguments: [*portfolio, *profile, *transcript,
      &age_bands {name: age_bands, description: "The lower edges of the age bands: 30 to 70 in tens by
        default."},
      &income_bands {name: income_bands, description: "The lower edges of the income bands: 40,000 to
        100,000 in steps of 20,000 by default."},
      &categories {name: categories, description: "The values that get one-hot columns: gender and
        joined_year for consumers, offer_type and channel for coupons, and extra columns of text, as in
        {'gender': ['F', 'M'], 'profile.region': ['north', 'south']}."},
      *columns, *events, *time_unit, *timezone, *start, *end, *complete_only, *unknown_age, *refunds,
      *extra_columns]

  - name: portfolio_features
    description: One row per coupon, with its terms, and one-hot columns for its type and channels.
    arguments: [*portfolio, *profile, *transcript, *categories,
      *columns, *events, *time_unit, *timezone, *start, *end, *complete_only, *unknown_age, *refunds,
      *extra_columns]

  - name: training_set
    description: One row per coupon receipt whose outcome is known, with whether it was used, and features
      from the events strictly before it.
    arguments: [*portfolio, *profile, *transcript, *window, *bands, *age_bands, *income_bands, *categories,
      *columns, *events, *time_unit, *timezone, *start, *end, *complete_only, *unknown_age, *refunds,
      *extra_columns]
