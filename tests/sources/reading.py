"""What the tests of input look at."""

import basket_sql as bs
from basket_sql.engines import connect
from basket_sql.options.sources import Options
from basket_sql.sources import open_source
from basket_sql.sql.macros import load_macros
from basket_sql.sql.plan import Plan


def counts(source, *columns, **options):
    """{item: baskets that hold it}."""
    rows = bs.Baskets(source, *columns, **options).itemsets(min_count=1, max_len=1).arrow()
    return {row["itemset"][0]: row["baskets"] for row in rows.to_pylist()}


def audit(source, *columns, **options):
    return bs.Baskets(source, *columns, **options).summary().arrow().to_pylist()[0]


def opened(source, **options):
    plan = Plan(connect(None, None, None), load_macros("duckdb"))
    return plan, open_source(plan, source, Options(**options))


def values(source, column, kind=None, where=None, **options):
    plan, table = opened(source, **options)
    return plan.arrow(f"from {table.read({column: kind}, where)}")[column].to_pylist()
