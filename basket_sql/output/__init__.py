"""Results, and the files, tables, charts and pages that are made of them."""
