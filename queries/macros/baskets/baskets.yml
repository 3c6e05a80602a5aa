version: 2

# dbt warns of any argument that a macro's head lacks, so options stand in the descriptions.
macros:
  - name: itemsets
    description: |
      A row for each set of items that enough baskets hold. Columns: itemset, length, baskets,
      support.

      - `min_support`: The least share of baskets. Give this or min_count; with by, both may be
        given.
      - `min_count`: The least number of baskets.
      - `max_len`: The most items, on both sides of a rule. Needed unless the model is staged; 3 for
        recommend and evaluate.
      - `max_itemsets`: A staged model refuses a search that finds more (5,000,000).
      - `require`: Keep the rows that have any of these items.
      - `exclude`: Drop the rows that have any of these items.
      - `top_k`: Keep the best rows of each group, or for recommend and evaluate of each cart (5).
      - `kind`: all (the default), closed, maximal or generators.
      - `quantity`: Lines with 0 or less here are not purchases. By default it is a column plainly
        named so; false turns that off. Needed where the source's columns cannot be seen.
      - `ignore`: Placeholder items to leave out before N is counted.
      - `where`: A condition in SQL on the source's rows.
      - `order_fields`: Columns of where that stand on one line of a basket and hold for all of its
        lines; false takes every blank cell as it is.
      - `sep`: Split the item column at this text.
      - `lists`: Whether the item column holds arrays (false).
      - `fold_case`: Count items that differ only in case as one (false).
      - `customer`: Who bought. Rules gain customers and top_customer_share.
      - `value`: A line's revenue or margin. Rules gain value and consequent_value.
      - `by`: Gives each group its own rows and N. It becomes the first column.
      - `period`: For dates in by: day, week, month, quarter, year, or a date to cut at, such as
        2026-04-01.
      - `timezone`: Whose calendar period and bins use (UTC).
      - `attributes`: Columns whose values become items, such as age=55+.
      - `bins`: By attribute: edges such as [30, 50], a width such as {'width': 10}, weekday, or a
        calendar unit.
      - `products`: A lookup table of products.
      - `product_id`: The lookup's column of items. By default it is named as item is.
      - `names`: The lookup's column to show for an item.
      - `level`: The lookup's column to mine at, or a list of them from the finest up.
    arguments:
      - &source
        name: source
        type: relation
        description: A table of order lines, or a SELECT in parentheses.
      - &basket
        name: basket
        type: any
        description: The column of the basket's id, or a list of columns.
      - &item
        name: item
        type: any
        description: The column of items, a list of such columns, or false for attributes alone.

  - name: rules
    description: |
      A row for each association rule. Columns: antecedent, consequent, baskets, antecedent_support,
      consequent_support, support, confidence, lift, leverage, conviction, and any further measures.
      significance and fisher_p need Python, and are refused.

      - The options listed under `itemsets`, but for `kind`.
      - `min_confidence`: The least confidence (0).
      - `min_lift`: The least lift (0; for recommend and evaluate, 1).
      - `max_rules`: A staged model refuses a search that finds more (10,000,000).
      - `redundant`: With false, drop a rule when a simpler one is as confident (true; for recommend
        and evaluate, false).
      - `min_customers`: The least number of distinct customers. Needs customer.
      - `require_antecedent`: As require, for the left side.
      - `require_consequent`: As require, for the right side.
      - `exclude_antecedent`: As exclude, for the left side.
      - `exclude_consequent`: As exclude, for the right side.
      - `max_consequent`: The most items on the right (1). With none, any number.
      - `measures`: Further measures, or all: confidence_low, confidence_high, lift_low, lift_high,
        jaccard, cosine, kulczynski, certainty, imbalance, odds_ratio, phi, chi_squared, zhang,
        improvement, weakest_item_z.
      - `rank_by`: The measure to sort by (lift; for recommend and evaluate, confidence_low).
    arguments: [*source, *basket, *item]

  - name: check
    description: |
      The rules of one period or group of by, with their figures in a later one. Columns: those of
      rules, then later_baskets, later_confidence, later_lift, holds.

      - The options listed under `itemsets`, but for `kind`.
      - The options listed under `rules`.
      - `groups`: The two groups, as text. Needed if by makes more than two.
    arguments: [*source, *basket, *item]

  - name: compare
    description: |
      The rules of either of two groups of by. Columns: antecedent, consequent, first_baskets,
      second_baskets, first_confidence, second_confidence, first_lift, second_lift, difference, z.

      - The options listed under `itemsets`, but for `kind`.
      - The options listed under `rules`, but for `measures`, `rank_by`.
      - The options listed under `check`.
    arguments: [*source, *basket, *item]

  - name: substitutes
    description: |
      A row for each pair that shares fewer baskets than chance predicts, or none. Columns: item,
      substitute, baskets, expected, lift, z.

      - The options listed under `itemsets`, but for `min_support`, `min_count`, `max_len`, `kind`.
      - `min_expected`: Look at pairs that chance would put in this many baskets (5).
      - `max_lift`: The greatest lift. Only pairs below 1 are ever kept.
    arguments: [*source, *basket, *item]

  - name: preview
    description: |
      A row for each support. Columns: min_support, min_count, items, pairs.

      - The options listed under `itemsets`, but for `min_support`, `min_count`, `max_len`,
        `require`, `exclude`, `top_k`, `kind`.
      - `supports`: The supports to try (from 0.1 down to 0.001).
    arguments: [*source, *basket, *item]

  - name: recommend
    description: |
      A row for each cart and item to suggest. Columns: cart, rank, item, reason, antecedent,
      baskets, confidence, lift.

      - The options listed under `itemsets`, but for `kind`.
      - The options listed under `rules`, but for `max_consequent`, `measures`.
      - `cart_quantity`: As quantity, for the carts.
    arguments:
      - *source
      - *basket
      - *item
      - name: carts
        type: relation
        description: The carts, with the basket, item, by and attribute columns of source.

  - name: evaluate
    description: |
      A row each for rules and best sellers, scored on held-out baskets. Columns: method, carts,
      hits, hit_rate, hit_rate_low, hit_rate_high, mean_reciprocal_rank.

      - The options listed under `itemsets`, but for `kind`.
      - The options listed under `rules`, but for `max_consequent`, `measures`.
      - `holdout`: The share of baskets to test on (0.2).
      - `seed`: Which baskets and items are drawn (0).
    arguments: [*source, *basket, *item]
