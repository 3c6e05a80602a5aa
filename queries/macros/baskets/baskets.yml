version: 2

macros:
  - name: itemsets
    description: |
      A row for each frequent set of items: itemset, length, baskets, support.

      Give `min_support` (a share) or `min_count`, and `max_len` unless the model is staged. `kind`
      is all, closed, maximal or generators. `require`, `exclude` and `top_k` narrow the table. In a
      staged model, `max_itemsets` stops a runaway search.

      Every basket macro also takes these options by name:

      - `where` (SQL), `quantity` (a column) and `ignore` (items) say which lines are purchases.
      - `lists=true` unnests an item column of lists, and `sep` splits one of text.
      - `fold_case` makes one item of those that differ only in case.
      - `customer` and `value` name the columns of who bought and of a line's revenue.
      - `by` gives each group its own N; for dates, `period` is a calendar unit or a date to cut at.
      - `attributes` become items, with `bins` for numbers and dates.
      - `products` is a lookup table, with the columns `product_id`, `names` and `level`.
    arguments: &lines
      - &source
        name: source
        type: relation
        description: A table with a row for each line, or a SELECT in parentheses.
      - &basket
        name: basket
        type: any
        description: The column of basket ids, a list of columns, or none if each row is a basket.
      - &item {name: item, type: column, description: The column of items.}

  - name: rules
    description: |
      A row for each association rule: antecedent, consequent, baskets, antecedent_support,
      consequent_support, support, confidence, lift, leverage, conviction.

      Takes the options of `itemsets` but for `kind`; `max_len` counts both sides. Also:

      - `min_confidence`, `min_lift` and `min_customers` are inclusive thresholds.
      - `max_consequent` (1) is the most items on the right, or none for any number.
      - `redundant=false` drops a rule when a simpler one is as confident.
      - `measures` adds columns, by name or 'all', and `rank_by` says what `top_k` ranks by.
      - `require_antecedent`, `require_consequent`, `exclude_antecedent` and `exclude_consequent`
        constrain one side.
    arguments: *lines

  - name: check
    description: >
      The rules of one group or period, each with its figures in a later one. Needs `by`; `groups`
      names the two, unless there are only two. Takes the options of `rules`.
    arguments: *lines

  - name: compare
    description: >
      The rules of either of two groups, with how much their confidence differs. Needs `by`; `groups`
      names the two, unless there are only two. Takes the thresholds of `rules`.
    arguments: *lines

  - name: substitutes
    description: >
      Pairs bought together less than chance predicts, or never, among those that chance would put in
      `min_expected` baskets (5). `max_lift`, `require`, `exclude` and `top_k` narrow the table.
    arguments: *lines

  - name: preview
    description: A row for each of `supports`, with the number of items and pairs that it would give.
    arguments: *lines

  - name: recommend
    description: >
      The `top_k` items (5) to suggest for each cart, each with the rule behind it, or else a best
      seller. Takes the thresholds of `rules`; `max_len` is 3 by default.
    arguments:
      - *source
      - *basket
      - *item
      - {name: carts, type: relation, description: "The open carts, with the source's columns."}

  - name: evaluate
    description: >
      How often `recommend`, and best sellers alone, find an item hidden from a basket. `holdout` (0.2)
      is the share of baskets to test on, drawn by `seed`. Takes the options of `recommend`.
    arguments: *lines
