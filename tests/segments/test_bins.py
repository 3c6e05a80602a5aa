"""Which columns are used, and how their values fall into bins."""

from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from basket_sql import Segments


def bins_of(values, rule=None, **options):
    rows = pa.table({"s": ["a"] * len(values), "x": values})
    table = (
        Segments(rows, "s").distribution("x", rule and {"x": rule}, missing="bin", **options).df()
    )
    return list(zip(table.bin, table.members, strict=True))


def test_a_bin_holds_its_lower_edge_and_no_value_is_lost():
    values = [-np.inf, 4.9, 5, 9.99, 10, 1000, 1000, np.inf, None, np.nan]
    expected = [("under 5", 2), ("5 to <10", 2), ("10 to <20", 1), ("1,000+", 3), ("(missing)", 2)]
    assert bins_of(values, [5, 10, 20, 1000]) == expected
    assert bins_of(values, (-np.inf, *np.array([5, 10, 20, 1000]), np.inf)) == expected


@pytest.mark.parametrize("edges", [[-3, 0, 7], [-3, 0.5, 7], [-3, 0, 700]])
def test_values_next_to_an_edge_fall_as_numpy_has_them(edges):
    near = [np.nextafter(np.array(edges, float), side) for side in (-np.inf, np.inf)]
    values = np.concatenate([edges, *near, [-np.inf, -1e300, -0.0, 1e300, np.inf]])
    sizes = [members for _, members in bins_of([*values, np.nan], edges)]
    assert sizes == [*np.bincount(np.digitize(values, edges)), 1]


def test_years_and_dates_stored_as_numbers():
    assert bins_of([1995, 2021], [1990, 2000]) == [("1990 to <2000", 1), ("2000+", 1)]
    assert bins_of([20230131, 20231201, 20240229], "year") == [("2023", 2), ("2024", 1)]


def test_edges_with_many_digits_are_exact():
    values = np.sort(np.random.default_rng(0).random(60))
    assert [members for _, members in bins_of(values, list(values))] == [1] * 60


def test_widths_are_exact_in_decimals():
    assert bins_of([0.3, 0.39, 0.7, -0.05, 0.0, 10.0, np.nan], {"width": 0.1}) == [
        ("-0.1 to <0", 1),
        ("0 to <0.1", 1),
        ("0.3 to <0.4", 2),
        ("0.7 to <0.8", 1),
        ("10 to <10.1", 1),
        ("(missing)", 1),
    ]


@pytest.mark.parametrize(
    ("unit", "labels"),
    [
        ("day", ["2023-12-31", "2024-01-01", "2024-04-07"]),
        ("week", ["week of 2023-12-25", "week of 2024-01-01", "week of 2024-04-01"]),
        ("month", ["2023-12", "2024-01", "2024-04"]),
        ("quarter", ["2023 Q4", "2024 Q1", "2024 Q2"]),
        ("year", ["2023", "2024"]),
        (None, ["2023-12", "2024-01", "2024-04"]),
    ],
)
def test_calendar_units(unit, labels):
    times = pd.to_datetime(["2024-04-07 10:00", "2023-12-31 23:59", "2024-01-01 00:00", None])
    assert [label for label, _ in bins_of(times, unit)] == [*labels, "(missing)"]


@pytest.mark.parametrize(
    ("centre", "scale", "digits"),
    [(50, 15, 2), (0, 1e-4, 2), (4e9, 1e9, 2), (47.6, 0.01, 5), (-300, 100, 2)],
)
def test_default_bins_are_round_and_of_similar_size(centre, scale, digits):
    values = np.random.default_rng(0).normal(centre, scale, 5000)
    result = Segments(pa.table({"s": [1] * 5000, "x": values}), "s").distribution()
    edges = result.settings["bins"]["x"]
    assert len(edges) == 9
    assert edges == [float(f"{edge:.{digits}g}") for edge in edges]
    assert result.df().members.tolist() == np.bincount(np.digitize(values, edges)).tolist()
    assert result.df().share.between(0.06, 0.14).all()


def test_quantiles():
    expected = [("under 20", 20), ("20 to <40", 20), ("40 to <60", 20), ("60+", 20)]
    assert bins_of(np.arange(80), 4) == expected


def test_a_value_that_most_rows_hold_gets_its_own_bin():
    assert bins_of([0] * 990 + list(range(30, 50))) == [("under 20", 990), ("20+", 20)]


def many_rows(size):
    """Columns whose edges, or whose use, hang on a few rows or on their last digits."""
    random = np.random.default_rng(0)
    rows = np.arange(size)
    return pa.table(
        {
            "segment": pa.array(rows % 3, mask=rows % 50 == 0),
            "amount": random.lognormal(size=size),
            "price": np.where(rows % 3, random.uniform(5, 15, size), 9.99),
            "latitude": np.where(rows % 20, random.normal(47.6, 0.001, size), 0),
            "ratio": np.append(random.normal(size=size - 3), [np.nan, np.inf, 1e300]),
            "income": random.integers(0, size * 1.5, size),
            "children": np.where(rows < 12, rows, 0) + (rows == size - 1) * 12,
            "day": np.datetime64("2026-01-01") + rows % 20 + (rows == size - 1) * 400,
            "rare": pa.array(rows * 0, mask=rows != 7),
            "serial": rows,
            "phone": rows * 977,
            "customer": [f"c{row}" for row in rows],
            "household_id": rows // 100,
            "store_id": rows % 150,
        }
    )


def test_a_large_table_gets_the_same_bins_in_any_row_order(monkeypatch):
    monkeypatch.setattr("basket_sql.segments.attributes._MANY_ROWS", 20_000)
    rows = many_rows(24_000)
    shuffled = rows.take(np.random.default_rng(1).permutation(len(rows)))
    first, second = (Segments(each, "segment").distribution() for each in (rows, shuffled))
    assert first.settings == second.settings
    assert list(first.settings["left_out"]) == ["serial", "phone", "customer", "household_id"]
    assert first.settings["bins"]["day"] == "month"
    pd.testing.assert_frame_equal(first.df(), second.df())

    monkeypatch.setattr("basket_sql.segments.attributes._MANY_ROWS", len(rows))
    assert Segments(rows, "segment").distribution().settings == first.settings


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([10.0, 2.5, -1.0, np.nan, None], ["-1", "2.5", "10", "(missing)"]),
        ([Decimal("10.00"), Decimal("2.50")], ["2.5", "10"]),
        (["10-19", "5-9", "b", "B", "", None, "NA"], ["5-9", "10-19", "B", "NA", "b", "(missing)"]),
        (["1.0", "1", "01", "nan"], ["01", "1", "1.0", "nan"]),
        ([True, False], ["false", "true"]),
        (pa.nulls(2, pa.float64()), ["(missing)"]),
    ],
)
def test_categories_keep_their_names_in_natural_order(values, labels):
    assert [label for label, _ in bins_of(values)] == labels


def test_rare_categories_are_pooled():
    values = ["a"] * 300 + ["z"] * 200 + ["m"] * 40 + ["p", "q", "r", None]
    common = [("a", 300), ("m", 40), ("z", 200)]
    assert bins_of(values) == [*common, ("(other)", 3), ("(missing)", 1)]
    assert bins_of(values, max_categories=1) == [("a", 300), ("(other)", 243), ("(missing)", 1)]
    assert len(bins_of(values, "values")) == 7
    assert bins_of(values[:-3]) == [("a", 300), ("m", 40), ("p", 1), ("z", 200)]


def test_ids_are_left_out_with_a_notice_and_amounts_are_not():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "s": random.integers(0, 3, 500),
            "row": random.permutation(500),
            "CustomerID": random.integers(0, 10**9, 500),
            "email": [f"{n}@example.com" for n in range(500)],
            "InvoiceNo": np.arange(500) // 2,
            "tags": [["a"]] * 500,
            "income": random.choice(10**6, 500, replace=False),
            "paid": random.random(500),
            "store_id": random.integers(100, 130, 500),
        }
    )
    segments = Segments(rows, "s")
    result = segments.distribution()
    assert list(result.settings["left_out"]) == ["row", "CustomerID", "email", "InvoiceNo", "tags"]
    assert list(result.settings["bins"]) == ["income", "paid"]
    assert "'CustomerID' (like an id)" in result.notices[-1]
    assert set(segments.divergence(["row", "email"]).df().attribute) == {"row", "email"}


def test_more_attributes_than_one_scan_takes():
    rows = pd.DataFrame({"s": [1, 2], **{f"x{n}": ["a", f"b{n}"] for n in range(70)}})
    table = Segments(rows, "s").distribution().df().query("segment == 2 and members == 1")
    assert table.bin.tolist() == [f"b{n}" for n in range(70)]


def test_an_id_that_repeats_is_left_out_of_a_large_table():
    rows = duckdb.sql(
        "select range % 2 as segment, 'm' || range // 2 as email, range % 3 as children "
        "from range(420000)"
    )
    assert set(Segments(rows, "segment").divergence().df().attribute) == {"children"}
