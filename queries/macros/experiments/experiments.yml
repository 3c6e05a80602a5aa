version: 2

macros:
  - name: effects
    description: >-
      One row per arm of an experiment, and per group with `by`: its mean outcome, and how far that
      is from the control arm's, with Welch's 95% interval. Columns: those of `by`, treatment,
      customers, mean, effect, effect_low, effect_high.
    arguments:
      - {name: source, description: "A table with one row per customer, or a SELECT in parentheses."}
      - {name: treatment, description: "The column that says which arm each customer was in."}
      - {name: control, description: "The arm that got nothing."}
      - {name: outcome, description: "The column of outcomes: numbers, or yes and no."}
      - {name: by, description: "Compare the arms within each value of these columns."}
      - {name: id, description: "The column of customers' ids, which must all differ."}
      - {name: where, description: "Keep only the rows that meet this condition."}
