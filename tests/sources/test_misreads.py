"""Sources that would give a wrong count if they were read as they stand."""

import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import basket_sql as bs
from tests.sources.reading import audit, counts, values

ROWS, ONEHOT = {"layout": "rows"}, {"layout": "onehot"}
BASKETS = "milk,bread\nmilk\nbread,blue cheese\n"
MARKS = "1,1,0\n2,0,1\n3,1,1\n"


@pytest.mark.parametrize(
    "line",
    ["\ufefforder,item", "Order,ITEM", "order , item", "-----,----", "\u200b,"],
)
def test_lines_that_are_no_rows_are_left_out_and_reported(saved, line, caplog):
    assert counts(saved(f"order,item\no1,a\n{line}\n-2,a\n")) == {"a": 2}
    assert re.search("Left out the rows .*: 1", caplog.text)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("order,item\n1,caf\u00e9\n2,cafe\u0301\u200b\n", {}),
        ("caf\u00e9\ncafe\u0301\n", {**ROWS, "skip": 0}),
        ("order,cafe\u0301\n1,1\n2,1\n", ONEHOT),
    ],
)
def test_unicode_forms_are_one_item(saved, text, options):
    assert counts(saved(text), **options) == {"caf\u00e9": 2}


@pytest.mark.parametrize(
    ("text", "options", "cause", "fix"),
    [
        ("Weekly baskets\n" + BASKETS, ROWS, "skip=1", {"skip": 1}),
        ("Shop sales,,\nMay 2024,,\n" + BASKETS, ROWS, "skip=2", {"skip": 2}),
        ("What people bought from us\n" + BASKETS, ROWS, "skip=1", {"skip": 1}),
        ("T1,milk,bread\nT2,milk\nT10,bread,blue cheese\n", ROWS, "'T1'", {"basket": "column1"}),
        ("milk bread\nmilk\nbread cheese\n", ROWS, "sep=", {"sep": " "}),
        ("id,milk,bread\nunits,,\n" + MARKS, ONEHOT, "'units'", {"where": "id not in ('units')"}),
        ("cart,milk,bread\n" + MARKS + "All,2,2\n", ONEHOT, "'All'", {"where": "cart <> 'All'"}),
    ],
)  # fmt: skip
def test_a_refusal_names_the_option_that_settles_it(saved, text, options, cause, fix):
    with pytest.raises(bs.InputError, match=cause):
        counts(saved(text), **options)
    settled = audit(saved(text), **options, **fix)
    assert settled["baskets"] == 3
    assert settled["lines"] == (4 if options is ONEHOT else 5)


@pytest.mark.parametrize("first", ["milk", "2024,7", "gift basket,milk", "item1,item2\nitem2"])
def test_a_rare_first_basket_is_no_title(saved, first):
    assert audit(saved(f"{first}\n{BASKETS}"), **ROWS)["baskets"] == 4 + first.count("\n")


@pytest.mark.parametrize("first", ["Groceries", "gift basket", "Caviar,,", "Exported:,May"])
@pytest.mark.parametrize("copies", [1, 400])
def test_a_lone_first_name_that_never_recurs_needs_skip(saved, first, copies):
    text = f"\n{first}\n{BASKETS * copies}"
    with pytest.raises(bs.InputError, match=r"skip=2 .*skip=0"):
        counts(saved(text), **ROWS)
    assert audit(saved(text), **ROWS, skip=0)["baskets"] == 3 * copies + 1
    assert audit(saved(text), **ROWS, skip=2)["baskets"] == 3 * copies
    assert audit(saved(f"{text}milk,{first}"), **ROWS)["baskets"] == 3 * copies + 2


@pytest.mark.parametrize(
    "title", ["Sales", "Sales,,\n,,", "Sales, all stores", "Exported:,2026-03-01,", "# a\n# b"]
)
def test_a_title_above_the_header_is_reported(saved, title, caplog):
    assert counts(saved(f"{title}\norder,item,qty\n" + "1,a,1\n2,a,1\n3,a,1\n")) == {"a": 3}
    assert f"above the header of {str(saved(''))!r}, from '{title[:3]}" in caplog.text


def test_a_header_with_too_few_names_is_no_title(saved):
    with pytest.raises(bs.InputError, match="skip=0 or skip=1"):
        counts(saved("milk,bread\n1,TRUE,FALSE\n2,TRUE,TRUE\n"), **ONEHOT)


@pytest.mark.parametrize("hidden", [".ipynb_checkpoints", "_temporary/0", "__MACOSX"])
@pytest.mark.parametrize("pattern", ["", "**/*.csv"])
def test_hidden_folders_are_skipped(tmp_path, hidden, pattern):
    root = tmp_path / ".exports"
    for number, name in enumerate(["a.csv", "_2024/b.csv", f"{hidden}/a.csv", "~$a.csv"]):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"order,item\n{number},tea\n")
    assert counts(root / pattern) == {"tea": 2}
    assert counts(root / f"{hidden[:3]}*/**/*.csv") == {"tea": 1}


@pytest.mark.parametrize(
    "source",
    [
        ",a,b\n0,TRUE,FALSE\n1,TRUE,TRUE\n2,FALSE,FALSE\n",
        "a,b,c\n1,0,0\n1,1,0\n0,1,1\n",
        pd.DataFrame({"a": [1, 1], "b": [0, 1]}),
    ],
)
def test_a_onehot_table_is_not_read_as_rows(saved, source):
    with pytest.raises(bs.InputError, match="onehot"):
        counts(saved(source) if isinstance(source, str) else source, **ROWS)


def test_a_no_break_space_stays_as_written_and_is_pointed_out(saved, caplog):
    path = saved("order,item\n1,green tea\n2,green\xa0tea\n")
    assert counts(path) == {"green tea": 1, "green\xa0tea": 1}
    assert "no-break space" in caplog.text and "case" not in caplog.text
    assert counts(path, ignore=["green\xa0tea"]) == {"green tea": 1}


@pytest.mark.parametrize(("title", "skip"), [("", 0), ("Sales export\n\n", 2)])
def test_a_second_header_is_refused_until_an_option_says_what_it_is(saved, title, skip):
    path = saved(title + "order,item\nBeleg,Artikel\n1,a1\n2,a1\n3,a1\n")
    with pytest.raises(bs.InputError, match=rf"'Beleg'.*second header.*skip={skip} "):
        counts(path)
    assert counts(path, where="item <> 'Artikel'") == {"a1": 3}
    assert counts(path, skip=skip) == {"a1": 3, "Artikel": 1}


@pytest.mark.parametrize("header", ["Invoice No.,Stock Code", "item,order"])
def test_the_header_of_an_appended_export_is_refused(saved, header):
    with pytest.raises(bs.InputError, match="second header"):
        counts(saved("order,item\n" + "1,a\n" * 500 + f"{header}\n2,a\n" * 5))


@pytest.mark.parametrize("first", ["guest,a,", "guest,caviar,", "guest,b,2", "Bill,b,", "7,item,"])
def test_an_odd_first_line_is_no_header(saved, first):
    others = "Ann,a,1\nBob,a,1\nCy,a,1\n" if "Bill" in first else "1,a,1\n2,a,1\n3,a,1\n"
    assert audit(saved(f"order,item,qty\n{first}\n{others}"))["baskets"] == 4


@pytest.mark.parametrize(
    ("items", "dtype", "expected"),
    [
        ([7, 8], pl.Int128, {7, 8}),
        ([7, 2**128 - 1], pl.UInt128, {"7", str(2**128 - 1)}),
        ([[7], [8]], pl.List(pl.Int128), {7, 8}),
        (["a", "b"], pl.Object, {"a", "b"}),
        ([0.5, 7], pl.Float16, {0.5, 7}),
    ],
)
def test_types_that_arrow_or_duckdb_lacks(items, dtype, expected):
    frame = pl.DataFrame({"order": [1, 2], "item": pl.Series(items, dtype=dtype)})
    assert counts(frame).keys() == expected


@pytest.mark.parametrize(
    "source",
    [
        [["caf\udce9"]],
        {"order": [1], "item": ["a"], "caf\udce9": [1]},
        pd.DataFrame({"order": [1], "item": pd.Series(["caf\udce9"], dtype=object)}),
    ],
)
def test_a_lone_surrogate_is_named(source):
    with pytest.raises(bs.InputError, match=r"'caf\\udce9'.*surrogate"):
        bs.Baskets(source)


@pytest.mark.parametrize("line", ["1.23457E+15,a", "7,4.00638E+12", "Total,9", "1001 Total,a"])
def test_spoiled_ids_are_refused_however_late(saved, line):
    with pytest.raises(bs.InputError, match="out with where="):
        counts(saved("order,item\n" + "1,a\n" * 500 + line))


def test_a_row_of_dashes_for_no_is_a_basket(saved):
    assert audit(saved("a,b,c,d,e\nx,-,-,-,x\n-,-,-,-,-\n"), **ONEHOT)["baskets"] == 2


def test_a_column_of_totals_is_no_item(saved):
    assert counts(saved("a,b,Total\n1,0,1\n1,1,2\n0,0,0\n"), **ONEHOT) == {"a": 2, "b": 1}
    assert counts(saved("a,b,Total\n1,0,0\n1,1,1\n"), **ONEHOT) == {"a": 2, "b": 1, "Total": 1}


@pytest.mark.parametrize("form", ["frame", "csv", "parquet"])
def test_onehot_items_that_differ_in_case_keep_their_names(tmp_path, form):
    source = frame = pd.DataFrame({"15056BL": [True, False], "15056bl": [True, True]})
    if form != "frame":
        source = tmp_path / f"marks.{form}"
        getattr(frame, f"to_{form}")(source)
    assert counts(source, **ONEHOT) == {"15056BL": 1, "15056bl": 2}
    assert list(counts(source, **ONEHOT, fold_case=True).values()) == [2]


@pytest.mark.parametrize("dtype", ["str", "category"])
def test_empty_text_is_neither_basket_nor_item(dtype):
    lines = pd.DataFrame({"order": ["1", "1", "", ""], "item": ["a", "", "a", "b"]}, dtype=dtype)
    found = audit(lines)
    assert (found["lines"], found["lines_without_basket"], found["lines_without_item"]) == (1, 2, 1)
    assert counts([["a", "", ""], ["a", "b", ""]]) == {"a": 2, "b": 1}


def test_a_whole_number_has_one_spelling_in_a_mixed_column():
    assert counts([[85123, "85123A"], [85123.0]]) == {"85123": 2, "85123A": 1}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.array([[True, False], [True, True]]), "one-hot"),
        ([Path("may.csv"), Path("june.csv")], "glob"),
        ([(1, "a"), (1, "b")], "lines of a table"),
        (pd.DataFrame({"order": [1], "item": ["a"]}).groupby("order"), "not a source"),
    ],
)
def test_objects_that_only_iterate_like_baskets(source, cause):
    with pytest.raises(bs.InputError, match=cause):
        bs.Baskets(source)


@pytest.mark.parametrize("option", [{"delimiter": 5}, {"dayfirst": "yes"}])
def test_options_of_the_wrong_type(saved, option):
    with pytest.raises(bs.InputError, match=next(iter(option))):
        bs.Baskets(saved("order,item\n1,a\n"), **option)


def test_percentages(saved):
    path = saved("share;n\n12,5%;1\n-3 %;2\n0,5;3\n")
    assert values(path, "share", "float") == [0.125, -0.03, 0.5]


def test_a_databases_sort_settings_change_nothing():
    con = duckdb.connect()
    con.execute("set default_order = 'desc'; set default_null_order = 'nulls_first'")
    baskets = [["a", "b", "c"], ["a", "b"], ["a", "c", "d"], ["a"]]
    ours, theirs = (bs.Baskets(baskets, con=each).rules(min_count=1) for each in (None, con))
    assert theirs.arrow() == ours.arrow()
    assert con.execute("select current_setting('default_order')").fetchall() == [("DESC",)]
