"""One self-contained HTML page for each analysis: `baskets`, `segments` and `offers` fill it."""
