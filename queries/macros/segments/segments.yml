version: 2

macros:
  - name: distribution
    description: >-
      One row per segment, attribute and bin, with the segment's share of the bin beside the
      comparison group's. Columns: segment, attribute, bin, members, share, population_share,
      log_ratio, contribution, bin_order.
    arguments: &arguments
      - {name: source, description: "A table with one row per customer, or a SELECT in parentheses."}
      - {name: segment, description: "The column of segments. Rows without a segment are left out."}
      - {name: attributes, description: "The columns to compare. Python and the command default to all that
        are suitable."}
      - {name: bins, description: "How to bin each column: by edges ([20, 30, 40]), a width ({'width': 10}), a
        calendar unit ('month'), one bin per value ('values') or, except in dbt, a number of quantiles (5)."}
      - {name: against, description: "The comparison group: population, rest, a segment, or several segments
        together."}
      - {name: smoothing, description: "The members to add to each bin of a group with an empty bin."}
      - {name: max_categories, description: "Pool all but this many of the commonest categories."}
      - {name: weight, description: "A column of weights, such as spend or a survey's weights."}
      - {name: count, description: "A column that says how many customers each row stands for."}
      - {name: where, description: "Keep only the rows that meet this condition."}
      - {name: fold_case, description: "Count segments and categories that differ in case as one."}
      - {name: timezone, description: "The time zone whose days and months to use, as in Europe/Paris."}
      - {name: missing, description: "What to do with missing values: omit them from an attribute's shares, or
        make them a bin."}

  - name: divergence
    description: >-
      One row per segment and attribute, with the Kullback-Leibler divergence between the
      comparison group and the segment. Columns: segment, attribute, members, kld, strength,
      kld_reverse, psi, js, smoothed, rank, coverage, population_coverage.
    arguments: *arguments
