"""A few very long baskets change the counts, but hardly the work."""

import random
import re
from collections import Counter
from itertools import combinations

import duckdb
import pytest

import basket_sql as bs
from tests.baskets.enumeration import as_lines
from tests.baskets.test_search import override


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_setting_long_baskets_apart_changes_nothing(tmp_path, request, engine):
    override(tmp_path, "_long_basket_limits()", {"size": 50, "pairings": 0})
    draw, items = random.Random(0), range(100)
    short = [draw.sample(items[:12], 4) for _ in range(25)] + [[item] for item in [*items] * 3]
    baskets = [*short, draw.sample(items, 95), draw.sample(items, 80)]
    con = None if engine == "duckdb" else request.getfixturevalue(engine)
    analysis = bs.Baskets(as_lines(baskets), "basket", "item", con=con, macros=tmp_path)
    result = analysis.itemsets(min_count=3)
    assert "long_lines" in result.sql

    # Two long baskets are too few, so a short one holds each frequent itemset.
    candidates = {
        itemset
        for basket in short
        for n in range(1, 5)
        for itemset in combinations(sorted(basket), n)
    }
    counts = {each: sum({*each} <= {*basket} for basket in baskets) for each in candidates}
    found = {tuple(row["itemset"]): row["baskets"] for row in result.arrow().to_pylist()}
    assert found == {itemset: count for itemset, count in counts.items() if count >= 3}


def test_long_baskets_that_are_frequent_by_themselves_stay(tmp_path):
    override(tmp_path, "_long_basket_limits()", {"size": 50, "pairings": 0})
    baskets = [range(400), range(60), range(70)]
    analysis = bs.Baskets(as_lines([*map(list, baskets)]), "basket", "item", macros=tmp_path)
    lengths = analysis.itemsets(min_count=3, max_len=2).arrow()["length"].to_pylist()
    assert Counter(lengths) == {1: 60, 2: 60 * 59 // 2}


def test_a_later_period_with_a_long_basket_is_counted(tmp_path):
    override(tmp_path, "_long_basket_limits()", {"size": 50, "pairings": 0})
    lines = duckdb.sql("""
        select range // 2 as basket, range % 100 as item, 'early' as period from range(300)
        union all select -1, range, 'late' from range(60)
        union all select -2, range, 'late' from range(2)
    """)
    result = bs.Baskets(lines, "basket", "item", by="period", macros=tmp_path).check(min_count=3)
    assert "long_lines" in result.sql
    later = {row["antecedent"][0]: row["later_baskets"] for row in result.arrow().to_pylist()}
    assert later == {item: (item < 60) + (item < 2) for item in range(100)}


def test_the_pairs_of_a_basket_of_20_000_items_are_not_listed():
    """Each item is in three other baskets, with its one neighbour."""
    connection = duckdb.connect()
    connection.execute("""
        create table lines as select range // 2 as basket, range % 20000 as item from range(60000)
        union all select -1, range from range(20000)
    """)
    result = bs.Baskets("lines", "basket", "item", con=connection).itemsets(min_count=4)
    assert Counter(result.arrow()["length"].to_pylist()) == {1: 20_000, 2: 10_000}
    # Its 200 million pairs would take dozens of batches.
    assert len(set(re.findall(r"step_\d+_pairs\b", result.sql))) == 1
