"""Values that engines spell, sort and round differently must give the same tables."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from basket_sql import Segments
from tests.segments.test_bins import many_rows


def awkward_rows():
    random = np.random.default_rng(0)
    choices = {
        "segment": ["apple", "Zebra", "Éclair", "it's", "", None],
        "text": ["a", "A", "é", "10 kg", "9 kg", "1.0", "", None],
        "few": [0.0, 2.5, -1.0, 2e7, 1e-5, np.nan],
        "price": [Decimal("0.00"), Decimal("2.50"), Decimal("10.00")],
        "flag": [True, False, None],
        "tenths": [-0.3, 0.0, 0.3, 0.7, 25.0, np.inf],
    }
    rows = pd.DataFrame(
        {name: random.choice(np.array(values), 150).tolist() for name, values in choices.items()}
    ).assign(
        amount=random.normal(0, 50, 150),
        weight=random.lognormal(size=150),
        day=(np.datetime64("2023-01-01") + random.integers(0, 900, 150)).tolist(),
    )
    rows.loc[rows.segment == "apple", ["amount", "price", "day"]] = None
    return rows


def tables(**options):
    segments = Segments(awkward_rows(), "segment", weight="weight", **options)
    bins = {"tenths": {"width": 0.1}}
    return [
        segments.distribution(bins=bins, against="rest", smoothing=0).df(),
        segments.divergence(bins=bins).df(),
        segments.describe(bins=bins, against="it's").df(),
        segments.attribute_matrix(bins=bins).df(),
        segments.summary(bins=bins).df(),
        segments.bin_matrix("text").df(),
    ]


def test_the_awkward_rows_differ_in_coverage():
    assert "coverage of amount, day and price" in set(tables()[2].attribute)


@pytest.mark.parametrize("engine", ["postgres", "spark"])
def test_every_table_is_as_on_duckdb(request, engine):
    for found, expected in zip(tables(con=request.getfixturevalue(engine)), tables(), strict=True):
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)


@pytest.mark.parametrize("engine", ["postgres", "spark"])
def test_a_large_table_with_an_unlabelled_row_gets_the_bins_of_duckdb(request, monkeypatch, engine):
    monkeypatch.setattr("basket_sql.segments.attributes._MANY_ROWS", 0)
    rows = many_rows(3_000).to_pandas().astype({"segment": "str"})
    rows.loc[1, "segment"] = None
    found, expected = (
        Segments(rows, "segment", con=con).summary()
        for con in (request.getfixturevalue(engine), None)
    )
    assert found.settings == expected.settings
    pd.testing.assert_frame_equal(found.df(), expected.df(), check_dtype=False)
