version: 2

macros:
  - name: distribution
    description: >
      A row for each segment, attribute and bin, with the segment's share of the bin beside the
      comparison group's. Columns: segment, attribute, bin, members, share, population_share,
      log_ratio, contribution, bin_order.
    arguments: &arguments
      - name: source
        type: relation
        description: A table with a row for each customer, or a SELECT in parentheses.
      - name: segment
        type: column
        description: The column of segments. Rows without a segment are left out.
      - name: attributes
        type: list[column]
        description: The columns to compare.
      - name: bins
        type: optional[dict[str, any]]
        description: >
          By attribute: edges such as [20, 30, 40], a width such as {'width': 10}, 'day', 'week',
          'month', 'quarter', 'year', or 'values' for a bin a value. An attribute with no entry is
          taken as categories, of which the rare ones are pooled.
      - name: against
        type: any
        description: "'population' (the default), 'rest', a segment, or a list of segments."
      - name: smoothing
        type: float
        description: Added to each bin of a side that has an empty one (0.5). With 0, infinity.
      - name: max_categories
        type: integer
        description: Categories past this many commonest (50) are pooled.
      - name: weight
        type: optional[column]
        description: A column of weights. Rows whose weight is not above 0 are left out.
      - name: count
        type: optional[column]
        description: A column that says how many customers each row stands for.
      - name: where
        type: optional[str]
        description: A SQL condition on the rows to use. Rows of totals are refused until it leaves them out.
      - name: fold_case
        type: bool
        description: Count segments, and categories, that differ only in case as one (false).
      - name: timezone
        type: optional[str]
        description: Whose calendar and clock to use (UTC). A timestamp without a zone is taken as UTC.

  - name: divergence
    description: >
      A row for each segment and attribute, with the Kullback-Leibler divergence between the
      comparison group and the segment. Columns: segment, attribute, members, kld, strength,
      kld_reverse, psi, js, smoothed, rank.
    arguments: *arguments
