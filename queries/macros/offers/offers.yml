version: 2

macros:
  - name: spend
    description: >
      A row a consumer: the mean, extremes and spread of daily spend, and the days in each band.
      Every offer macro also takes these options by name. `columns` maps roles to column names, as
      in {'consumer_id': 'customer', 'amount': 'total', 'income': none}; a flat log needs `offer_id`
      and `amount` in it. `events` maps transaction, received, viewed and completed to the log's
      names. `time_unit` is hours (the default), days, minutes, seconds or timestamp. `timezone`
      sets a timestamp's calendar day. `start` and `end` bound the period. `complete_only` leaves
      out incomplete profiles. `unknown_age` (118) stands for no age. `refunds` is net or ignore.
    arguments:
      - &portfolio {name: portfolio, type: relation, description: A row an offer.}
      - &profile {name: profile, type: relation, description: A row a consumer.}
      - &transcript {name: transcript, type: relation, description: A row an event.}
      - &bands
        name: bands
        type: list[any]
        description: The upper edges of the bands of daily spend; 5, 10, 15 and 20 by default.

  - name: daily
    description: >
      A row a consumer and day: the spend, and the coupons viewed, open and used. Takes the options
      of `spend`.
    arguments:
      - *portfolio
      - *profile
      - *transcript
      - &window
        name: window
        type: string
        description: With view, a window lasts the coupon's duration; with valid, it ends at expiry.
      - &wide {name: wide, type: bool, description: Give each coupon columns of its own.}
      - &coupons
        name: coupons
        type: list[any]
        description: The ids of the coupons that get columns. Needed with `wide`.
      - {name: consumer_id, type: any, description: Keep this consumer alone.}

  - name: sensitivity
    description: >
      A row a consumer and coupon: the mean daily spend in the coupon's window, the mean on days
      free of coupons, and their difference over the difficulty. Takes the options of `spend`.
    arguments: [*portfolio, *profile, *transcript, *window, *wide, *coupons]

  - name: targets
    description: >
      A row a consumer and coupon: whether it was received, and whether it was viewed and then
      completed in time. Takes the options of `spend`.
    arguments: [*portfolio, *profile, *transcript, *wide, *coupons]

  - name: profile_features
    description: >
      A row a consumer: age, income and tenure, and one-hot columns for gender, the two bands, and
      the year and month of joining. Takes the options of `spend`.
    arguments:
      - *portfolio
      - *profile
      - *transcript
      - &age_bands
        name: age_bands
        type: list[any]
        description: The lower edges of the age bands; 30 to 70 in tens by default.
      - &income_bands
        name: income_bands
        type: list[any]
        description: The lower edges of the income bands; 40,000 to 100,000 in steps of 20,000 by default.
      - &categories
        name: categories
        type: dict[string, any]
        description: >
          The values that get one-hot columns: `gender` and `joined_year` for consumers,
          `offer_type` and `channel` for coupons, as in {'gender': ['F', 'M'], 'joined_year': [2025]}.

  - name: portfolio_features
    description: >
      A row a coupon: reward, difficulty and duration, and one-hot columns for its type and
      channels. Takes the options of `spend`.
    arguments: [*portfolio, *profile, *transcript, *categories]

  - name: training_set
    description: >
      A row a coupon receipt whose window the log covers: whether it was used, then spend,
      sensitivity and offer history from the events strictly before it, then the portfolio and
      profile features. Takes the options of `spend`.
    arguments: [*portfolio, *profile, *transcript, *window, *bands, *age_bands, *income_bands, *categories]

  - name: offer_summary
    description: >
      One row: the size of the input, its period, and the events that were dropped, by cause. Takes
      the options of `spend`.
    arguments: [*portfolio, *profile, *transcript]
