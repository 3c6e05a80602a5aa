packages:
  - local: ../../queries
