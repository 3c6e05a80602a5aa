"""Baskets in each layout, the guessing of columns, and the audit."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import basket_sql as bs
from tests.sources.reading import audit, counts

BASKETS = [["a", "b c"], ["a"], ["b c", "a", "d"]]
COUNTS = {"a": 3, "b c": 2, "d": 1}
ONEHOT = pd.DataFrame([{item: item in basket for item in COUNTS} for basket in BASKETS])
PADDED = pd.DataFrame(map(pd.Series, BASKETS))
ROWS, HOT = {"layout": "rows"}, {"layout": "onehot"}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a,b c\na\n\nb c, a ,d,a\n", ROWS),
        ("a;b c;\r\na;;\r\nb c;a;d\r\n", ROWS),
        ('"a,b c"\n"a"\n"b c,a,d"\n', ROWS),
        ('"a,b c"\n"a"\n"b c,a,d"\n', {**ROWS, "sep": ","}),
        ("a + b c\na\nb c + a + d\n", {**ROWS, "sep": " + "}),
        ("Item1,Item2,Item3\na,b c,\na,,\nb c,a,d\n", ROWS),
        (",0,1,2\n0,a,b c,\n1,a,,\n2,b c,a,d\n", ROWS),
        ("order_id,day,item 1,item 2,item 3\n1,Mo,a,b c\n2,Mo,a\n3,Tu,b c,a,d\n", ROWS),
        ('Products\n"a,b c"\na\n"b c,a,d"\n', {**ROWS, "sep": ","}),
        ("items,,\na,b c,\na,,\nb c,a,d\n", ROWS),
        ("order,item,price\n1,a,2\n1,b c,2\n2,a,2\n3,a,2\n3,b c,2\n3,d,2\n", ROWS),
        ("['a', 'b c']\n['a']\n['b c', 'a', 'd']\n", ROWS),
        ("x,y,z\na,b c\na\nb c,a,d\n", {**ROWS, "header": True}),
        ("1,a,b c\n2,a\n3,b c,a,d\n", {**ROWS, "basket": "column1"}),
        ("Sales\n\na,b c\na\nb c,a,d\n", {**ROWS, "skip": 2}),
        ("order,items\n1,a|b c\n2,a|\n3,b c | a|d\n", {"sep": "|"}),
        ("""order,items\n1,"['a', 'b c']"\n2,['a']\n3,"[""b c"", ""a"", ""d""]"\n""", {}),
        (
            "day,till,item\n1,11,a\n1,11,b c\n11,1,a\n1,1,a\n1,1,b c\n1,1,d\n",
            {"basket": ["day", "till"]},
        ),
        (",a,b c,d\n0,TRUE,TRUE,FALSE\n1,TRUE,FALSE,FALSE\n2,TRUE,TRUE,TRUE\n", HOT),
        ("tid;a;b c;d\n7;1;2,0;0\n8;x;;?\n9;yes;t;1\n", HOT),
        ("order,a,b c,d\n1,1,0,0\n1,0,1,0\n2,1,0,0\n3,1,1,1\n", HOT),
        ("a,b c,d,order_id\n1,1,0,1\n1,0,0,2\n1,1,1,3\n", HOT),
        ("who,a,b c,d\nAl,1,1,0\nBo,1,0,0\nCy,1,1,1\n", {**HOT, "basket": "who"}),
    ],
)
def test_layouts_in_text(saved, content, options):
    assert counts(saved(content), **options) == COUNTS
    assert audit(saved(content), **options)["baskets"] == 3


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (BASKETS, {}),
        (BASKETS, ROWS),
        (tuple(map(frozenset, BASKETS)), {}),
        (pd.Series(BASKETS), {}),
        (["|".join(basket) for basket in BASKETS], {"sep": "|"}),
        (PADDED, ROWS),
        (PADDED.to_numpy(), {}),
        (pd.DataFrame({"bought": list(map(set, BASKETS)), "n": 1}), {"item": "bought"}),
        (pl.DataFrame({"order": [1, 2, 3], "items": BASKETS}), {}),
        (
            pd.DataFrame({"item": BASKETS}).explode("item").rename_axis("order").astype("category"),
            {},
        ),
        (ONEHOT, {}),
        (ONEHOT.astype(int), HOT),
        (ONEHOT.astype(float).replace(0, np.nan) * 2, HOT),
        (pl.from_pandas(ONEHOT.astype(float)).select(pl.all().replace(0, np.nan)), HOT),
        (ONEHOT.astype(pd.SparseDtype(bool, False)), HOT),
        (ONEHOT.rename_axis("customer"), HOT),
    ],
)
def test_layouts_in_memory(source, options):
    assert counts(source, **options) == COUNTS
    assert audit(source, **options)["baskets"] == 3


def test_fimi(saved):
    assert counts(saved("1 2 03 \n1\n\n2  1\n", "chess.dat")) == {"1": 3, "2": 2, "03": 1}


def test_a_first_basket_is_not_taken_for_a_header(saved):
    assert counts(saved("item1,item2\nitem3,item4\n"), **ROWS)["item1"] == 1
    assert counts(saved("0,1,2\n3,4\n"), **ROWS)["0"] == 1
    assert counts(saved("ticket,popcorn\ncola\n"), **ROWS)["ticket"] == 1


def test_what_only_looks_like_an_id_or_a_list(saved):
    assert counts(saved("ticket,cola\n1,0\n1,1\n0,1\n"), **HOT) == {"ticket": 2, "cola": 2}
    assert counts(saved('order,item\n1,"tea, green"\n'), sep="") == {"tea, green": 1}


def test_pandas_labels_are_text():
    frame = pd.DataFrame(
        {"month": pd.period_range("2024-01", periods=2, freq="M"), "odd": [1j, 2j]}
    )
    frame["band"] = pd.cut([1, 9], [0.5, 5.5])
    assert counts(frame, "band", "month") == {"2024-01": 1}
    assert counts(frame, "month", "band") == {"(0.5, 5.5]": 1}


def test_items_keep_their_type():
    assert counts(pd.DataFrame({"x": [7, "a"], "y": [None, 7.0]}), **ROWS) == {"7": 2, "a": 1}
    assert counts(pd.DataFrame({"order": 1, "item": [7, 8, None]}), ignore=[7]) == {8: 1}
    assert counts([[1, 2], [1]]) == {1: 2, 2: 1}
    assert counts([[1, "01"], [1, None]]) == {"1": 2, "01": 1}
    assert counts(pd.DataFrame({"order": [1, "C2"], "item": [7, "7A"]})) == {"7": 1, "7A": 1}
    assert counts({"order": [1, 1], "item": [" a", "a"]}) == {" a": 1, "a": 1}
    assert counts(pa.table({"order": [1.0, 1.0, np.nan], "item": [1.5, np.nan, 1.5]})) == {1.5: 1}


def test_an_empty_basket_counts_only_in_the_onehot_layout():
    frame = pd.DataFrame({"a": [True, False, False], "bag": [False, True, False]})
    assert audit([["a"], [], [None]])["baskets"] == 1
    assert audit(frame, **HOT)["baskets"] == 3
    ignoring = bs.Baskets(frame, ignore="bag", **HOT).itemsets(min_count=1).df()
    assert ignoring.support.tolist() == [1 / 3]


def test_names_and_items_with_sql_in_them_stay_text(saved):
    odd = "x\"'); drop table t; -- {{ 1 }} %s ?"
    assert counts({"b " + odd: [1], odd: [odd]}, "b " + odd, odd) == {odd: 1}
    assert counts(pd.DataFrame({odd: [True], "b": [True]}), ignore=["b"], **HOT) == {odd: 1}
    assert counts({"order": [1, 1], "item": [odd, "a"]}, ignore=[odd]) == {"a": 1}


def test_plain_headers_are_used_and_reported(caplog):
    frame = {"InvoiceNo": [1, 1], "StockCode": ["a", "b"], "Description": ["A", "B"], "Qty": [1, 0]}
    assert counts(frame) == {"a": 1}
    assert "basket='InvoiceNo' and item='StockCode'" in caplog.text
    assert "'Qty' of 0 or less" in caplog.text
    assert counts(frame, quantity=False) == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("who,what\n1,a\n", {}, "item= from 'who', 'what'"),
        ("order,product_id,product_name\n1,2,a\n", {}, "'product_id', 'product_name' could be"),
        ("order,item\n1,a\n", {"item": "itme"}, "Did you mean 'item'"),
        ("order,item\n1,a\n", {"basket": "item", "item": "item"}, "must differ"),
        ("order,item\n1,a\n", {"layout": "wide"}, "no layout 'wide'"),
        ("a,b\n1,2\n", {**HOT, "quantity": "b"}, "quantity= needs"),
        ("a,b\nc\n", {}, "layout='rows'"),
        ("order,items\n1,a;b\n2,a;c\n", {}, "sep=';'"),
        ("order,item\n1,a\n1,b\n", HOT, "'a', which is not true or false.*basket="),
        ("1,a,b\n2,a\n3,c\n", ROWS, "basket='column1'"),
        ("n,a\n1,1\n2,0\n3,1\n4,1\n", HOT, "basket='n'"),
        ("Sales\n\na,b\nc\nd,e\n", ROWS, "skip=1"),
        ("order,item,qty\n1,a,2 kg\n", {}, "'2 kg'.*quantity=False"),
    ],
)
def test_a_layout_that_does_not_fit_is_named(saved, content, options, message):
    with pytest.raises(bs.InputError, match=message):
        counts(saved(content), **options)


@pytest.mark.parametrize(
    "source",
    [
        {"order": [[1, 2]], "item": [["a", "b"]]},
        7,
        None,
        b"orders.csv",
        {1: ["a"], 2: ["a", "b"]},
        ["a", "b"],
    ],
)
def test_what_is_no_source(source):
    with pytest.raises(bs.InputError):
        counts(source)


def test_fold_case_takes_the_commonest_spelling():
    baskets = [["Milk", "MILK"], ["Milk", "none"], ["Milk", "tea"], ["milk"]]
    assert audit(baskets)["case_variants"] == 2
    assert counts(baskets, fold_case=True, ignore=["NONE"]) == {"Milk": 4, "tea": 1}


@pytest.mark.parametrize("as_file", [False, True])
def test_the_audit_accounts_for_every_line(as_file, tmp_path):
    lines = [(f"b{number}", "bag", 1, "in") for number in range(10)]
    lines += [("b0", f"thing {number}", None, "in") for number in range(60)]
    lines += [("b1", "bag", 2, "in"), ("b1", "NONE", 1, "in"), ("b2", "POST", 1, "in")]
    lines += [(None, "bag", 1, "in"), (None, None, -1, "in"), ("b3", None, 1, "in")]
    lines += [("c1", "bag", -1, "in"), ("b4", "tea", 0, "in"), ("x", "tea", 1, "out")]
    source = pd.DataFrame(lines, columns=["order", "item", "quantity", "shop"])
    if as_file:
        source.to_csv(source := tmp_path / "lines.csv", index=False)
    assert audit(source, ignore=["POST"], where="shop = 'in'") == {
        "baskets": 10,
        "items": 62,
        "lines": 71,
        "min_basket_size": 1,
        "median_basket_size": 1,
        "mean_basket_size": 7.1,
        "max_basket_size": 61,
        "repeated_lines": 1,
        "lines_without_basket": 2,
        "lines_without_item": 1,
        "returned_lines": 2,
        "ignored_lines": 1,
        "filtered_rows": 1,
        "giant_baskets": 1,
        "case_variants": 0,
        "ubiquitous_items": ["bag"],
        "placeholder_items": ["NONE"],
    }


def test_no_lines_give_an_empty_audit(saved):
    for source in ([], saved("order,item\n")):
        assert audit(source)["baskets"] == audit(source)["lines"] == 0


def test_a_crosstab_is_read_as_onehot_beside_its_named_index():
    table = pd.crosstab(pd.Series([1, 1, 2], name="order_id"), pd.Series(["jam", "tea", "tea"])) > 0
    assert list(bs.Baskets(table).itemsets(min_count=1).df()["baskets"]) == [2, 1, 1]
