version: 2

models:
  - name: product_rules
    description: What sells together, as rules of any length.
    columns:
      - {name: antecedent, data_tests: [not_null]}
      - {name: lift, data_tests: [not_null]}
  - name: segment_divergence
    description: How far each segment differs from all customers, by attribute.
    columns:
      - name: strength
        data_tests:
          - accepted_values:
              arguments: {values: [weak, good, strong, inconclusive]}
  - name: consumer_spend
    description: Each consumer's daily spend.
    columns:
      - {name: consumer_id, data_tests: [unique, not_null]}
