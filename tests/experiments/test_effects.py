"""Effects equal SciPy's, and balance finds arms that differ."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import basket_sql as bs
from basket_sql.sql.macros import load_macros
from tests.experiments.campaigns import DESIGN, FEATURES


def assert_as_scipy(effects, rows, treatment, control, outcome):
    untreated = rows[outcome][rows[treatment] == control]
    first, *others = effects.itertuples()
    assert (first.treatment, first.customers) == (control, len(untreated))
    assert first.mean == pytest.approx(untreated.mean())
    assert pd.isna([first.effect, first.effect_low, first.p_value]).all()
    assert len(others) == rows[treatment].nunique() - 1
    for arm in others:
        treated = rows[outcome][rows[treatment] == arm.treatment]
        test = stats.ttest_ind(treated, untreated, equal_var=False)
        expected = [treated.mean() - untreated.mean(), *test.confidence_interval()]
        assert [arm.effect, arm.effect_low, arm.effect_high] == pytest.approx(expected, rel=1e-7)
        assert arm.p_value == pytest.approx(test.pvalue, rel=1e-8, abs=0)


@pytest.mark.parametrize("size", [12, 2_400])
def test_effects_equal_scipy(rows, size):
    rows = rows.head(size)
    assert_as_scipy(bs.Experiment(rows, **DESIGN).effects().df(), rows, **DESIGN)


@pytest.mark.parametrize("outcome", ["visit", "conversion", "spend"])
def test_hillstrom(shared, outcome):
    path, design = shared / "data/hillstrom.parquet", ("segment", "No E-Mail", outcome)
    assert_as_scipy(bs.Experiment(path, *design).effects().df(), pd.read_parquet(path), *design)


def test_each_group_has_its_own_control_and_blanks_are_a_group(rows):
    effects = bs.Experiment(rows, **DESIGN).effects(by="Channel").df().fillna({"channel": "?"})
    assert [*effects.channel.unique()] == ["app", "store", "web", "?"]
    for channel, group in rows.fillna({"channel": "?"}).groupby("channel"):
        assert_as_scipy(effects[effects.channel == channel], group, **DESIGN)


def test_the_t_quantile_has_eight_digits():
    freedoms = pd.DataFrame({"freedom": np.geomspace(1, 1e9, 2_000)})
    select = f"select {load_macros('duckdb')._t_quantile('freedom')} as t from freedoms"
    assert [*duckdb.sql(select).df().t] == pytest.approx(stats.t.ppf(0.975, freedoms.freedom), 1e-8)


def test_what_cannot_be_known_is_null():
    rows = pd.DataFrame(
        {"shop": [*"aaaaabb"], "arm": [0, 0, 1, 1, 2, 1, 1], "y": [0.1, 0.1, 0.3, 0.3, 5, 1, 2]}
    )
    effects = bs.Experiment(rows, "arm", 0, "y").effects(by="shop").df()
    assert [*effects.effect] == pytest.approx([np.nan, 0.2, 4.9, np.nan], nan_ok=True)
    assert effects[["effect_low", "effect_high", "p_value"]].isna().all(axis=None)


def test_balance_is_the_divergence_from_the_control_arm(fixtures):
    path = fixtures / "campaign.csv"
    balance = bs.Experiment(path, **DESIGN, features=FEATURES).balance().df()
    segments = bs.Segments(path, "mailing").divergence(FEATURES, against="none", missing="bin").df()
    assert [*balance.feature] == [*segments.attribute]
    assert [*balance.kld] == pytest.approx([*segments.kld])
    assert not balance.significant.any()


def test_balance_finds_an_arm_that_was_chosen(rows):
    chosen = bs.Experiment(
        rows, **DESIGN, features=FEATURES, where="mailing <> 'voucher' or member"
    )
    found = chosen.balance().df().query("significant")
    assert found[["treatment", "feature"]].to_numpy().tolist() == [["voucher", "member"]]
