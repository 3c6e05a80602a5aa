"""Missing ids, ids that became floats, names at several levels, and the snapshot."""

import duckdb
import pandas as pd
import pytest

import basket_sql as bs
from tests.sources.reading import audit, counts

MISSING = ["NA", "null", "NULL", "nan", "None", "\\N", "(not set)", "#N/A", ""]


@pytest.mark.parametrize("word", MISSING)
@pytest.mark.parametrize("as_file", [False, True])
def test_words_for_a_missing_id(word, as_file, tmp_path, caplog):
    source = pd.DataFrame(
        {
            "order": ["1", "1", "2", "2", "3", "3", word, word],
            "who": ["Nan", "Nan", word, word, word, word, "Al", "Al"],
            "item": ["NA", "tea"] * 4,
        }
    )
    if as_file:
        source.to_csv(source := tmp_path / "lines.csv", index=False)
    rules = bs.Baskets(source, customer="who").rules(min_count=1).df()
    assert rules[["baskets", "customers"]].values.tolist() == [[3, 1]] * 2
    assert "Of 8 lines, left out 2 without a basket id" in caplog.text
    assert counts(source, ["order", "who"]) == {"NA": 1, "tea": 1}


FLOATS = pd.DataFrame({"order": [1, 1, 1, 2], "item": [101, 999, None, 101], "shop": 7.0})


def test_whole_floats_are_whole_numbers():
    assert [*map(repr, counts(FLOATS))] == ["101", "999"]
    assert counts(FLOATS, attributes="shop").keys() == {"101", "999", "shop=7"}
    assert len(bs.Baskets(FLOATS).itemsets(min_count=1, require=999.0)) == 2


@pytest.mark.parametrize("ignored", [999, 999.0])
def test_ignoring_a_number_in_any_spelling(ignored, tmp_path, caplog):
    FLOATS.to_csv(path := tmp_path / "lines.csv", index=False)
    for source in (FLOATS, FLOATS.astype({"item": "Int64"}), path):
        assert audit(source, ignore=[ignored])["ignored_lines"] == 1
    assert "no line has" not in caplog.text


def test_an_ignored_item_that_matches_nothing_is_named(caplog):
    assert counts([["tea", "bag"]], ignore=["bag", "Bag"]) == {"tea": 1}
    assert "names 'Bag', but no line" in caplog.text
    assert "names 'bag'" not in caplog.text


PRODUCTS = pd.DataFrame(
    {
        "item": [1, 2, 3, 4, 5, 6],
        "type": ["PREMIUM", "PREMIUM", "PREMIUM", "SLICED", "SLICED", "CONES"],
        "category": ["ICE CREAM", "ICE CREAM", "BACON", "BACON", "BACON", "ICE CREAM"],
    }
)


def test_a_name_under_two_parents_is_two_items():
    assert counts([[1, 3], [2, 4]], products=PRODUCTS, level=["type", "category"]) == {
        "type=PREMIUM (ICE CREAM)": 2,
        "type=PREMIUM (BACON)": 1,
        "type=SLICED": 1,
        "category=ICE CREAM": 2,
        "category=BACON": 2,
    }


def test_without_the_parents_it_is_pointed_out(caplog):
    counts([[1, 3]], products=PRODUCTS, level="category")
    assert "more than one" not in caplog.text
    assert counts([[1, 3], [2]], products=PRODUCTS, level="type") == {"PREMIUM": 2}
    assert "'PREMIUM', stand under more than one 'category'" in caplog.text


@pytest.mark.parametrize("details", [{}, {"customer": "who"}])
@pytest.mark.parametrize("in_database", [False, True])
def test_the_summary_comes_from_the_snapshot(details, in_database, tmp_path):
    lines = pd.DataFrame(
        {"order": [1, 1, 1, 2, 3], "item": [*"aabab"], "qty": [1, 1, 1, -1, 9], "who": 5}
    )
    con, path = duckdb.connect(), tmp_path / "lines.parquet"

    def store(frame):
        frame.to_parquet(path)
        con.execute(f"create or replace table lines as from '{path}'")

    store(lines)
    source = {"source": "lines", "con": con} if in_database else {"source": path}
    baskets = bs.Baskets(**source, **details, where="qty < 5")
    store(lines.assign(order=range(5), qty=1))
    figures = ["baskets", "lines", "repeated_lines", "returned_lines", "filtered_rows"]
    assert baskets.summary().df().loc[0, figures].tolist() == [1, 2, 1, 1, 1]
