"""Results in pandas, Polars, Arrow and DuckDB, with their lists as lists or as text."""

import gc
import sys
from datetime import date
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import basket_sql as bs
from basket_sql.output.frames import to_frame

BASKETS = [["tea", "jam", "bun"], ["bun", "tea"], ["jam", "tea"], ["egg"]]
# The antecedent, consequent and baskets of every rule that two baskets support.
RULES = {("bun", "tea", 2), ("tea", "bun", 2), ("jam", "tea", 2), ("tea", "jam", 2)}


@pytest.fixture(scope="module")
def baskets():
    return bs.Baskets(BASKETS)


@pytest.mark.parametrize(
    "read",
    [
        lambda result: result.pl().to_dicts(),
        lambda result: pl.DataFrame(result).to_dicts(),
        lambda result: pa.table(result).to_pylist(),
        lambda result: duckdb.sql("from result").to_arrow_table().to_pylist(),
    ],
)
def test_other_libraries_read_a_result(baskets, read):
    rows = read(baskets.rules(min_count=2))
    assert {(*row["antecedent"], *row["consequent"], row["baskets"]) for row in rows} == RULES
    assert read(baskets.rules(min_count=4)) == []


def test_the_connection_that_holds_a_result_can_query_it():
    con = duckdb.connect()
    found = bs.Baskets(BASKETS, con=con).rules(min_count=2)
    joined = con.sql("select count(*) from found a join found b on a.antecedent = b.consequent")
    assert (len(found), joined.fetchall()) == (4, [(6,)])


def test_sides_as_text_can_be_compared_grouped_and_merged(baskets):
    rules = baskets.rules(min_count=1)
    frame, itemsets = rules.df(sep=" + "), baskets.itemsets(min_count=1).df(sep=" + ")
    assert frame[frame.antecedent == "bun + jam"].consequent.tolist() == ["tea"]
    assert frame.groupby("consequent").size().to_dict() == {"bun": 3, "jam": 3, "tea": 3}
    merged = frame.merge(itemsets, left_on="antecedent", right_on="itemset")
    assert merged.antecedent_support.tolist() == merged.support_y.tolist()
    assert len(merged) == 9
    rows = frame.to_dict("records")
    assert rules.pl(sep=" + ").to_dicts() == rules.arrow(sep=" + ").to_pylist() == rows
    assert baskets.rules(min_count=4).df(sep=" + ").columns.equals(frame.columns)


@pytest.mark.parametrize(
    ("items", "text"),
    [
        ([2, 2**60], f"2/{2**60}"),
        ([Decimal("1.5"), Decimal("2.5")], "1.5/2.5"),
        ([date(2026, 1, 2), date(2026, 1, 3)], "2026-01-02/2026-01-03"),
    ],
)
def test_items_of_any_type_become_text(items, text):
    lines = pa.table({"basket": [1, 1], "item": items})
    assert text in bs.Baskets(lines, "basket", "item").itemsets(1).df(sep="/").itemset.tolist()


def test_a_separator_may_not_make_different_lists_equal():
    itemsets = bs.Baskets([["bag", "red"], ["bag, red"]]).itemsets(min_count=1)
    with pytest.raises(bs.InputError, match="different values of 'itemset'"):
        itemsets.df(sep=", ")
    assert set(itemsets.df(sep=" ").itemset) == {"bag", "red", "bag red", "bag, red"}
    with pytest.raises(bs.InputError, match="text to put between items"):
        itemsets.df(sep=True)


def test_without_polars_the_error_says_how_to_get_it(baskets, monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(bs.InputError, match="pip install polars"):
        baskets.summary().pl()


def test_lists_keep_their_gaps_in_a_frame():
    lists = [["a"], None, [], ["b", None, "a"], ["c"]]
    table = pa.table({"items": pa.chunked_array([lists[:2], lists[2:]])})
    assert to_frame(table)["items"].tolist() == lists
    assert to_frame(table.slice(3))["items"].tolist() == lists[3:]


@pytest.mark.parametrize("is_enabled", [False, True])
def test_the_garbage_collector_is_left_as_it_was(baskets, is_enabled):
    gc.enable() if is_enabled else gc.disable()
    assert isinstance(baskets.rules(min_count=2).df(), pd.DataFrame)
    assert gc.isenabled() == is_enabled
