"""Noise must not pass for a finding, and findings must not be lost."""

from itertools import product
from math import comb, prod

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from basket_sql import Segments
from basket_sql.segments.p_values import fisher_test


def enumerated_p(own, other):
    totals, size = (own + other).tolist(), own.sum()
    tables = (t for t in product(*(range(min(n, size) + 1) for n in totals)) if sum(t) == size)
    ways = [prod(map(comb, totals, table)) for table in tables]
    observed = prod(map(comb, totals, own.tolist()))
    return sum(count for count in ways if count <= observed) / sum(ways)


@pytest.mark.parametrize("seed", range(40))
def test_small_counts_against_enumeration(seed):
    random = np.random.default_rng(seed)
    bins = 2 + seed % 3
    own = random.multinomial(random.integers(1, 13), random.dirichlet(np.ones(bins)))
    other = 1 + random.multinomial(random.integers(5, 400), random.dirichlet(np.ones(bins)))
    exact, found = enumerated_p(own, other), fisher_test(own, other)
    if bins == 2:
        assert found == pytest.approx(stats.fisher_exact([own, other]).pvalue)
    elif exact > 1e-3:
        assert found == pytest.approx(exact, rel=0.5)
    else:
        assert exact / 2 <= found <= exact * 100


def test_large_counts_get_the_g_test_and_holms_correction():
    random = np.random.default_rng(1)
    segment = random.integers(0, 3, 3000)
    rows = pd.DataFrame({f"x{n}": random.binomial(2, 0.4 + segment * n / 300) for n in range(14)})
    table = Segments(rows.assign(s=segment), "s").divergence().df().sort_values("p_value")
    for found in table.itertuples():
        counts = pd.crosstab(segment == found.segment, rows[found.attribute])
        test = stats.chi2_contingency(counts, lambda_=0)
        spreads = [(3000 / counts.sum(axis=axis)).sum() - 1 for axis in (0, 1)]
        williams = 1 + prod(spreads) / (6 * 3000 * test.dof)
        assert found.p_value == pytest.approx(stats.chi2.sf(test.statistic / williams, test.dof))
    passes = np.minimum.accumulate(table.p_value <= 0.05 / np.arange(len(table), 0, -1))
    assert table.significant.tolist() == passes.tolist()
    assert 0 < table.significant.sum() < (table.p_value < 0.05).sum()


def noise(random, sizes):
    rows = sum(sizes)
    return pd.DataFrame(
        {
            "segment": np.repeat(np.arange(len(sizes)), sizes),
            "amount": random.lognormal(0, 1.5, rows),
            "skewed": random.geometric(0.6, rows).clip(max=8),
            "rare": random.random(rows) < 0.02,
        }
    )


def assert_little_shows(table, trial):
    """One call holds all 40 trials. Holm passes a test of a trial if its least p-value passes."""
    p_values = table.p_value.groupby(trial)
    assert p_values.ngroups == 40
    assert (p_values.min() * p_values.size() <= 0.05).sum() <= 4
    assert not table.significant.any()
    assert (table.kld > 0.1).mean() > 0.05
    assert table.strength.isin(["good", "strong"]).mean() < 0.02


@pytest.mark.parametrize("sizes", [[7] * 5, [7, 20, 60, 300, 5000]])
def test_random_segments_rarely_show_anything(sizes):
    random = np.random.default_rng(len(sizes) + sum(sizes))
    trials = [noise(random, sizes).set_index("segment").add_prefix(f"{n} ") for n in range(40)]
    rows = pd.concat(trials, axis=1).copy()
    table = Segments(rows.reset_index(), "segment").divergence(rows.columns).df()
    assert_little_shows(table, trial=table.attribute.str.split().str[0])


def test_random_segments_with_unequal_weights_rarely_show_anything():
    rows = noise(np.random.default_rng(0), [7, 40, 300, 1000] * 40)
    table = Segments(rows, "segment", weight="amount").divergence(["amount", "skewed", "rare"]).df()
    assert_little_shows(table, trial=table.segment // 4)


def test_an_infinite_divergence_by_chance_is_inconclusive():
    rows = noise(np.random.default_rng(0), [7, 500])
    table = Segments(rows, "segment").divergence("amount", smoothing=0).df()
    assert (table.kld[0], table.strength[0]) == (np.inf, "inconclusive")


def test_seven_alike_stand_out():
    rows = noise(np.random.default_rng(0), [7, 500, 500])
    rows.loc[rows.segment == 0, "amount"] = 99
    top = Segments(rows, "segment").divergence().df().iloc[0]
    assert (top.attribute, top.significant) == ("amount", True)


def test_planted_differences_rank_first(fixtures):
    table = Segments(fixtures / "customers.csv", "segment").divergence().df()
    first = table[(table["rank"] == 1) & table.significant].set_index("segment")
    planted = {"Families": "children", "Lapsed": "joined", "Premium": "yearly_spend"}
    assert first.attribute.to_dict() == planted | {"Students": "age"}
    assert set(first.strength) == {"strong"}
    noisy = table.attribute.isin(["region", "newsletter"]) | (table.segment == "Trial")
    assert not table.significant[noisy].any()


def test_hillstrom_shows_the_effect_of_mail_and_nothing_before_it(shared):
    table = Segments(shared / "data" / "hillstrom.parquet", "segment").divergence().df()
    found = table[table.significant]
    assert set(found.segment[found.attribute == "visit"]) == {"Mens E-Mail", "No E-Mail"}
    assert set(found.attribute) <= {"visit", "conversion", "spend"}
    assert table.attribute.nunique() == 11
