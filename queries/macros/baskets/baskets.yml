version: 2

# An argument is described where it first occurs.
macros:
  - name: itemsets
    description: >
      A row for each set of items that enough baskets hold. Columns: itemset, length, baskets,
      support.
    arguments: [
      &source {name: source, type: relation, description:
        "A table of order lines, or a SELECT in parentheses."},
      &basket {name: basket, type: any, description:
        "The column of the basket's id, or a list of columns."},
      &item {name: item, type: column, description:
        "The column of items."},
      &min_support {name: min_support, type: float, description:
        "The least share of baskets. Give this or min_count; with by, both may be given."},
      &min_count {name: min_count, type: integer, description:
        "The least number of baskets."},
      &max_len {name: max_len, type: "optional[integer]", description:
        "The most items, on both sides of a rule. Needed unless the model is staged; 3 for recommend
        and evaluate."},
      &max_itemsets {name: max_itemsets, type: integer, description:
        "A staged model refuses a search that finds more (5,000,000)."},
      &require {name: require, type: "list[any]", description:
        "Keep the rows that have any of these items."},
      &exclude {name: exclude, type: "list[any]", description:
        "Drop the rows that have any of these items."},
      &top_k {name: top_k, type: "optional[integer]", description:
        "Keep the best rows of each group, or for recommend and evaluate of each cart (5)."},
      &kind {name: kind, type: str, description:
        "all (the default), closed, maximal or generators."},
      &quantity {name: quantity, type: "optional[column]", description:
        "Lines with 0 or less here are not purchases."},
      &ignore {name: ignore, type: "optional[list[any]]", description:
        "Placeholder items to leave out before N is counted."},
      &where {name: where, type: "optional[str]", description:
        "A condition in SQL on the source's rows."},
      &sep {name: sep, type: "optional[str]", description:
        "Split the item column at this text."},
      &lists {name: lists, type: bool, description:
        "Whether the item column holds arrays (false)."},
      &fold_case {name: fold_case, type: bool, description:
        "Count items that differ only in case as one (false)."},
      &customer {name: customer, type: "optional[column]", description:
        "Who bought. Rules gain customers and top_customer_share."},
      &value {name: value, type: "optional[column]", description:
        "A line's revenue or margin. Rules gain value and consequent_value."},
      &by {name: by, type: "optional[column]", description:
        "Gives each group its own rows and N. It becomes the first column."},
      &period {name: period, type: "optional[str]", description:
        "For dates in by: day, week, month, quarter, year, or a date to cut at, such as
        2026-04-01."},
      &attributes {name: attributes, type: "optional[list[column]]", description:
        "Columns whose values become items, such as age=55+."},
      &bins {name: bins, type: "optional[dict[str, any]]", description:
        "By attribute: edges such as [30, 50], a width such as {'width': 10}, weekday, or a calendar
        unit."},
      &products {name: products, type: "optional[relation]", description:
        "A lookup table of products."},
      &product_id {name: product_id, type: "optional[column]", description:
        "The lookup's column of items. By default it is named as item is."},
      &names {name: names, type: "optional[column]", description:
        "The lookup's column to show for an item."},
      &level {name: level, type: any, description:
        "The lookup's column to mine at, or a list of them from the finest up."},
    ]

  - name: rules
    description: >
      A row for each association rule. Columns: antecedent, consequent, baskets, antecedent_support,
      consequent_support, support, confidence, lift, leverage, conviction, and any further measures.
      significance and fisher_p need Python, and are refused.
    arguments: [
      *source, *basket, *item, *min_support, *min_count, *max_len, *max_itemsets, *require,
      *exclude, *top_k,
      &min_confidence {name: min_confidence, type: float, description:
        "The least confidence (0)."},
      &min_lift {name: min_lift, type: float, description:
        "The least lift (0; for recommend and evaluate, 1)."},
      &max_rules {name: max_rules, type: integer, description:
        "A staged model refuses a search that finds more (10,000,000)."},
      &redundant {name: redundant, type: bool, description:
        "With false, drop a rule when a simpler one is as confident (true; for recommend and
        evaluate, false)."},
      &min_customers {name: min_customers, type: "optional[integer]", description:
        "The least number of distinct customers. Needs customer."},
      &require_antecedent {name: require_antecedent, type: "list[any]", description:
        "As require, for the left side."},
      &require_consequent {name: require_consequent, type: "list[any]", description:
        "As require, for the right side."},
      &exclude_antecedent {name: exclude_antecedent, type: "list[any]", description:
        "As exclude, for the left side."},
      &exclude_consequent {name: exclude_consequent, type: "list[any]", description:
        "As exclude, for the right side."},
      &max_consequent {name: max_consequent, type: "optional[integer]", description:
        "The most items on the right (1). With none, any number."},
      &measures {name: measures, type: any, description:
        "Further measures, or all: confidence_low, confidence_high, lift_low, lift_high, jaccard,
        cosine, kulczynski, certainty, imbalance, odds_ratio, phi, chi_squared, zhang,
        improvement."},
      &rank_by {name: rank_by, type: str, description:
        "The measure to sort by (lift; for recommend and evaluate, confidence_low)."},
      *quantity, *ignore, *where, *sep, *lists, *fold_case, *customer, *value, *by, *period,
      *attributes, *bins, *products, *product_id, *names, *level,
    ]

  - name: check
    description: >
      The rules of one period or group of by, with their figures in a later one. Columns: those of
      rules, then later_baskets, later_confidence, later_lift, holds.
    arguments: [
      *source, *basket, *item, *min_support, *min_count, *max_len, *max_itemsets, *require,
      *exclude, *top_k, *min_confidence, *min_lift, *max_rules, *redundant, *min_customers,
      *require_antecedent, *require_consequent, *exclude_antecedent, *exclude_consequent,
      *max_consequent, *measures, *rank_by,
      &groups {name: groups, type: "list[any]", description:
        "The two groups, as text. Needed if by makes more than two."},
      *quantity, *ignore, *where, *sep, *lists, *fold_case, *customer, *value, *by, *period,
      *attributes, *bins, *products, *product_id, *names, *level,
    ]

  - name: compare
    description: >
      The rules of either of two groups of by. Columns: antecedent, consequent, first_baskets,
      second_baskets, first_confidence, second_confidence, first_lift, second_lift, difference, z.
    arguments: [
      *source, *basket, *item, *min_support, *min_count, *max_len, *max_itemsets, *require,
      *exclude, *top_k, *min_confidence, *min_lift, *max_rules, *redundant, *min_customers,
      *require_antecedent, *require_consequent, *exclude_antecedent, *exclude_consequent,
      *max_consequent, *groups, *quantity, *ignore, *where, *sep, *lists, *fold_case, *customer,
      *value, *by, *period, *attributes, *bins, *products, *product_id, *names, *level,
    ]

  - name: substitutes
    description: >
      A row for each pair that shares fewer baskets than chance predicts, or none. Columns: item,
      substitute, baskets, expected, lift, z.
    arguments: [
      *source, *basket, *item, *max_itemsets, *require, *exclude, *top_k,
      &min_expected {name: min_expected, type: float, description:
        "Look at pairs that chance would put in this many baskets (5)."},
      &max_lift {name: max_lift, type: float, description:
        "The greatest lift. Only pairs below 1 are ever kept."},
      *quantity, *ignore, *where, *sep, *lists, *fold_case, *customer, *value, *by, *period,
      *attributes, *bins, *products, *product_id, *names, *level,
    ]

  - name: preview
    description: >
      A row for each support. Columns: min_support, min_count, items, pairs.
    arguments: [
      *source, *basket, *item, *max_itemsets,
      &supports {name: supports, type: "list[float]", description:
        "The supports to try (from 0.1 down to 0.001)."},
      *quantity, *ignore, *where, *sep, *lists, *fold_case, *customer, *value, *by, *period,
      *attributes, *bins, *products, *product_id, *names, *level,
    ]

  - name: recommend
    description: >
      A row for each cart and item to suggest. Columns: cart, rank, item, reason, antecedent,
      baskets, confidence, lift.
    arguments: [
      *source, *basket, *item,
      &carts {name: carts, type: relation, description:
        "The carts, with the basket, item, by and attribute columns of source."},
      *min_support, *min_count, *max_len, *max_itemsets, *require, *exclude, *top_k,
      *min_confidence, *min_lift, *max_rules, *redundant, *min_customers, *require_antecedent,
      *require_consequent, *exclude_antecedent, *exclude_consequent, *rank_by, *quantity, *ignore,
      *where, *sep, *lists, *fold_case, *customer, *value, *by, *period, *attributes, *bins,
      *products, *product_id, *names, *level,
    ]

  - name: evaluate
    description: >
      A row each for rules and best sellers, scored on held-out baskets. Columns: method, carts,
      hits, hit_rate, hit_rate_low, hit_rate_high, mean_reciprocal_rank.
    arguments: [
      *source, *basket, *item, *min_support, *min_count, *max_len, *max_itemsets, *require,
      *exclude, *top_k, *min_confidence, *min_lift, *max_rules, *redundant, *min_customers,
      *require_antecedent, *require_consequent, *exclude_antecedent, *exclude_consequent, *rank_by,
      &holdout {name: holdout, type: float, description:
        "The share of baskets to test on (0.2)."},
      &seed {name: seed, type: integer, description:
        "Which baskets and items are drawn (0)."},
      *quantity, *ignore, *where, *sep, *lists, *fold_case, *customer, *value, *by, *period,
      *attributes, *bins, *products, *product_id, *names, *level,
    ]
