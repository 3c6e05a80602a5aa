"""One self-contained HTML page for each analysis, which that analysis fills in."""
