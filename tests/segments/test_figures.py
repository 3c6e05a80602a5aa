"""Divergences and shares, against published values and SciPy."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy

from basket_sql import Segments

DECADES = {"age": [20, 30, 40, 50, 60, 70]}


def test_the_worked_example_to_nine_decimals(fixtures):
    table = Segments(fixtures / "kld_example.csv", "segment").divergence(["age"], DECADES).df()
    assert table.segment.tolist() == [1, 2, 3, 4, 5]
    assert table.members.tolist() == [5, 7, 7, 6, 6]
    kld = [0.007419911, 0.053217523, 0.030857937, 0.055583948, 0.033224362]
    reverse = [0.007593862, 0.052383049, 0.030361523, 0.060520692, 0.034828912]
    assert table.kld.tolist() == pytest.approx(kld, abs=5e-10)
    assert table.kld_reverse.tolist() == pytest.approx(reverse, abs=5e-10)
    assert not table.significant.any()


def small_table(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(8, 70)
    return pd.DataFrame(
        {
            "segment": ["a", "b", "c", *random.choice(["a", "b", "c"], rows - 3)],
            "colour": random.choice(["red", "green", "blue", "Blue", None], rows),
            "size": np.where(random.random(rows) < 0.1, np.nan, random.integers(0, 12, rows)),
            "weight": random.lognormal(size=rows),
        }
    )


@cache
def opened(seed, weight):
    return Segments(small_table(seed), "segment", weight=weight)


@pytest.mark.parametrize("against", ["population", "rest", "a"])
@pytest.mark.parametrize("seed", range(12))
def test_figures_agree_with_scipy(seed, against):
    rows = small_table(seed)
    smoothing, weight = [0.5, 0, 2][seed % 3], "weight" if seed % 2 else None
    options = {"against": against, "smoothing": smoothing, "missing": "bin"}
    segments = opened(seed, weight)
    table = segments.divergence(["colour", "size"], {"size": [2, 5, 9]}, **options).df()
    cells = segments.distribution(["colour", "size"], {"size": [2, 5, 9]}, **options).df()
    assert len(table) == (4 if against == "a" else 6)

    rows["size"] = np.where(rows["size"].isna(), -1, np.digitize(rows["size"], [2, 5, 9]))
    rows["colour"] = rows.colour.fillna("none")
    rows["weight"] = rows.weight if weight else 1.0
    for found in table.itertuples():
        own = rows[rows.segment == found.segment]
        base = {"population": rows, "rest": rows.drop(own.index), "a": rows[rows.segment == "a"]}
        sides = [own, base[against]]
        sums = pd.concat([side.groupby(found.attribute).weight.sum() for side in sides], axis=1)
        q, p = sums.fillna(0).to_numpy().T
        smooth_q, smooth_p = (
            counts if counts.all() else counts + smoothing * side.weight.mean()
            for counts, side in zip((q, p), sides, strict=True)
        )
        assert found.members == pytest.approx(q.sum())
        assert found.kld == pytest.approx(entropy(p, smooth_q))
        assert found.kld_reverse == pytest.approx(entropy(q, smooth_p))
        assert found.psi == pytest.approx(found.kld + found.kld_reverse)
        assert found.js == pytest.approx(jensenshannon(p, q) ** 2)
        assert found.smoothed == (smoothing > 0 and not (p.all() and q.all()))
        bins = cells[(cells.segment == found.segment) & (cells.attribute == found.attribute)]
        assert sorted(bins.share) == pytest.approx(sorted(q / q.sum()))
        assert sorted(bins.population_share) == pytest.approx(sorted(p / p.sum()))
        assert bins.contribution.sum() == pytest.approx(found.kld)
        held = bins[bins.population_share > 0]
        assert list(held.contribution) == pytest.approx(
            list(held.population_share * held.log_ratio)
        )
        assert np.isfinite(bins.log_ratio).all() or smoothing == 0


def test_counts_stand_for_repeated_rows(fixtures):
    rows = pd.read_csv(fixtures / "customers.csv")[["segment", "age", "region"]]
    counted = rows.value_counts(dropna=False).reset_index()
    pd.testing.assert_frame_equal(
        Segments(counted, "segment", count="count").divergence().df(),
        Segments(rows, "segment").divergence().df(),
    )


def test_the_unit_of_weights_changes_only_members():
    rows = small_table(3)
    small, large = (
        Segments(rows.assign(weight=rows.weight * unit), "segment", weight="weight").divergence()
        for unit in (1, 1024)
    )
    pd.testing.assert_frame_equal(small.df().assign(members=lambda t: t.members * 1024), large.df())


def test_several_named_segments_are_pooled():
    segments = Segments(small_table(1), "segment")
    pooled = segments.divergence("colour", against=["a", "b"]).df()
    rest = segments.divergence("colour", against="rest").df().set_index("segment")
    assert pooled.segment.tolist() == ["c"]
    assert pooled.kld[0] == pytest.approx(rest.kld["c"])


@pytest.mark.parametrize(
    ("periods", "name"),
    [
        ([2023, 2024], "2023"),
        ([2023.0, 2024.0], 2023),
        (np.array([0.1, 0.2], dtype="float32"), 0.1),
        ([False, True], False),
        (pd.to_datetime(["2023-01-01", "2024-01-01"]).date, "2023-01-01"),
        (pd.Categorical(["it's", "now"]), "it's"),
        (["rest", "work"], ["rest"]),
    ],
)
def test_drift_from_a_period_of_any_type(periods, name):
    rows = pd.DataFrame({"period": pd.Series(periods).repeat(4), "x": list("aaababbb")})
    table = Segments(rows, "period").divergence("x", against=name).df()
    assert table.psi.tolist() == pytest.approx([np.log(3)])


def test_one_segment_is_the_population():
    table = Segments(pd.DataFrame({"s": ["a"] * 3, "x": list("xyz")}), "s").divergence().df()
    assert table[["kld", "p_value", "significant"]].to_numpy().tolist() == [[0, 1, False]]


@pytest.mark.parametrize("name", ["distribution", "divergence"])
def test_the_public_macro_gives_the_same_table(fixtures, name):
    import duckdb

    from basket_sql.sql.macros import load_macros

    connection = duckdb.connect()
    connection.sql(f"create table customers as from '{fixtures / 'customers.csv'}'")
    options = {
        "attributes": ["age", "children", "yearly_spend", "joined", "region", "newsletter"],
        "bins": {"age": [25, 40], "yearly_spend": {"width": 500}, "joined": "year"},
        "against": "rest",
    }
    macros = load_macros("duckdb", fixtures)
    # What is left are dbt's own, which build a chain.
    del macros._step, macros._fetch, macros._release
    chained = connection.sql(getattr(macros, name)("customers", segment="segment", **options)).df()
    staged = getattr(Segments("customers", "segment", con=connection), name)(**options).df()
    assert set(staged) - set(chained) <= {"p_value", "significant"}
    pd.testing.assert_frame_equal(chained, staged[chained.columns], check_dtype=False)
