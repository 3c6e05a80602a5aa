"""value= as a column or a SQL expression, on every route."""

import duckdb
import pandas as pd
import pytest

import basket_sql as bs

LINES = pd.DataFrame(
    {"order": [1, 1, 2, 2], "item": [*"abab"], "qty": [1, 2, 3, 1], "Unit Price": [1.5, 2, 1.5, 4]}
)
REVENUE = 'qty * "Unit Price"'


def values(rules):
    return sorted(zip(rules["value"], rules["consequent_value"], strict=True))


@pytest.mark.parametrize("form", ["frame", "csv", "script"])
def test_an_expression(form, tmp_path):
    if form == "script":
        con = duckdb.connect()
        con.from_df(LINES).create("lines")
        options = {"basket": "order", "item": "item", "quantity": "qty", "min_count": 1}
        rules = con.sql(bs.compile("rules", "lines", **options, max_len=2, value=REVENUE)).df()
    else:
        LINES.to_csv(path := tmp_path / "lines.csv", sep=";", decimal=",", index=False)
        rules = bs.Baskets(LINES if form == "frame" else path, value=REVENUE).rules(1).df()
    assert values(rules) == [(14, 6), (14, 8)]


def test_a_column_that_is_named_like_an_expression():
    rules = bs.Baskets(LINES.assign(**{"qty * 2": 1}), value="qty * 2").rules(1).df()
    assert values(rules) == [(4, 2), (4, 2)]


@pytest.mark.parametrize(
    ("value", "message"),
    [("prize", "no column 'prize'"), ("qty * prize", "value= cannot"), ("qty) + (1", "pair up")],
)
def test_a_bad_value(value, message):
    with pytest.raises(bs.InputError, match=message):
        bs.Baskets(LINES, value=value)
