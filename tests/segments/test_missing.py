"""Known values are compared with known values, and coverage is reported apart."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from basket_sql import Segments
from tests.output.report.pages import prose

FIGURES = ["kld", "strength", "kld_reverse", "psi", "js", "smoothed", "p_value"]


def survey(seed=0):
    """Age, pet and most of income come from a form, which few of `low` and none of `new` filled in.

    Email is missing apart from them, more often in `low`. No known value depends on the segment.
    """
    random = np.random.default_rng(seed)
    segment = np.repeat(["high", "low", "new"], [400, 401, 60])
    rows = len(segment)
    answered = random.random(rows) < pd.Series(segment).map({"high": 0.8, "low": 0.2, "new": 0})
    return pd.DataFrame(
        {
            "segment": segment,
            "age": pd.Series(random.integers(18, 80, rows)).where(answered),
            "pet": pd.Series(random.choice(["cat", "dog", "fish"], rows)).where(answered),
            "income": pd.Series(random.lognormal(10, 1, rows)).where(
                answered & (random.random(rows) < 0.9)
            ),
            "email": pd.Series(random.choice(["home", "work"], rows)).where(
                random.random(rows) < np.where(segment == "low", 0.5, 0.9)
            ),
            "channel": random.choice(["app", "store"], rows),
            "weight": random.lognormal(0, 0.5, rows),
        }
    )


@pytest.fixture(scope="module")
def segments():
    return Segments(survey().drop(columns="weight"), "segment")


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("against", ["population", "rest", "high"])
def test_figures_are_those_of_the_known_rows(against, weight):
    rows = survey()
    found, expected = (
        Segments(source, "segment", weight=weight).divergence("income", against=against).df()
        for source in (rows, rows.dropna(subset="income"))
    )
    pd.testing.assert_frame_equal(found[FIGURES][:-1], expected[FIGURES])
    weights = rows.weight if weight else pd.Series(1, rows.index)
    for row in found.itertuples():
        own = rows.segment == row.segment
        base = {"population": own | True, "rest": ~own, "high": rows.segment == "high"}[against]
        shares = [
            np.average(rows.income.notna()[side], weights=weights[side]) for side in (own, base)
        ]
        assert [row.coverage, row.population_coverage] == pytest.approx(shares)
        assert row.members == pytest.approx(weights[own].sum())


def test_only_a_bin_of_missing_values_makes_them_a_difference(segments):
    known, binned = segments.divergence().df(), segments.divergence(missing="bin").df()
    assert not known.significant.any()
    assert set(binned.attribute[binned.significant]) == {"age", "pet", "income", "email"}
    assert sorted(binned.coverage) == sorted(known.coverage)
    assert set(segments.describe(missing="bin").df().about) == {"values"}
    assert "(missing)" in segments.bin_matrix("pet", missing="bin").df()
    assert "(missing)" not in segments.bin_matrix("pet").df()


def test_coverage_gets_one_sentence_for_attributes_that_are_missing_together(segments):
    rows, described = survey(), segments.describe().df()
    low = described[described.segment == "low"]
    own, everyone = rows[rows.segment == "low"].notna().mean(), rows.notna().mean()
    assert low["rank"].tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert low.sentence[low.significant].tolist() == [
        f"In segment low, age, income and pet are more often missing: known for {own.income:.1%} "
        f"to {own.age:.1%}, against {everyone.income:.1%} to {everyone.age:.1%} of everyone.",
        f"In segment low, email is more often missing: known for {own.email:.1%}, "
        f"against {everyone.email:.1%} of everyone.",
    ]
    assert "In segment low, pet, where known, differs from everyone by no" in " ".join(low.sentence)


@pytest.mark.parametrize("known", range(13, 19))
def test_coverage_is_judged_as_by_fishers_test(known):
    values = ["x"] * known + [None] * (18 - known) + ["x"] * 11 + [None] * 7
    rows = pd.DataFrame({"segment": ["a"] * 18 + ["b"] * 18, "value": values})
    described = Segments(rows, "segment").describe(against="b").df()
    assert described.significant.any() == (
        stats.fisher_exact([[known, 18 - known], [11, 7]]).pvalue <= 0.05
    )


def test_a_segment_in_which_an_attribute_is_never_known(segments):
    new = segments.divergence(["pet", "channel"]).df().query("segment == 'new'")
    assert new.attribute.tolist() == ["channel", "pet"]
    pet = new.iloc[1]
    assert (pet.members, pet.coverage, pet.strength) == (60, 0, "inconclusive")
    assert pet[["kld", "kld_reverse", "psi", "js", "p_value"]].isna().all()
    bins = segments.distribution("pet").df().query("segment == 'new'")
    assert bins.members.tolist() == [0, 0, 0]
    assert bins[["share", "log_ratio", "contribution"]].isna().all(axis=None)
    sentences = segments.describe("pet").df().sentence.tolist()
    assert "In segment new, pet is never known, so it cannot be compared." in sentences
    assert "For 1 segment, no value" in segments.distribution("pet").plot().note


def test_a_comparison_group_in_which_an_attribute_is_never_known(segments):
    described = segments.describe("pet", against="new").df()
    assert described.sentence[0].endswith("as it is never known for segment new.")
    assert described.kld.isna().all()
    assert described.significant.tolist() == [False, True] * 2
    assert segments.distribution("pet", against="new").df().log_ratio.isna().all()


def test_an_attribute_that_nobody_has(tmp_path):
    segments = Segments(survey().assign(fax=np.nan), "segment")
    assert segments.attribute_matrix("fax", values="coverage").df().fax.tolist() == [0, 0, 0]
    assert segments.summary("fax").df().attributes_with_missing[0] == 1
    assert len(segments.distribution("fax")) == len(segments.bin_matrix("fax")) == 0
    assert "A dash means" in segments.describe("fax").plot().note
    segments.report(tmp_path / "page.html", "fax")
    assert "Too few values are known to compare the segments." in prose(tmp_path / "page.html")


def test_categories_are_rare_among_the_known_values():
    rows = pd.DataFrame({"segment": "a", "pet": ["cat", "dog"] * 10 + [None] * 5000})
    assert Segments(rows, "segment").distribution().df().bin.tolist() == ["cat", "dog"]


def test_the_report_tells_coverage_from_values(segments, tmp_path):
    segments.report(tmp_path / "page.html")
    text = prose(tmp_path / "page.html")
    assert "Segments differ in how much is known about them" in text
    assert text.count("In segment low, age, income and pet are more often missing") == 1


def test_the_report_withholds_the_values_of_a_few_known_members(tmp_path):
    pets = ["snake"] * 4 + [None] * 96 + ["snake"] * 5 + ["cat"] * 495
    segments = Segments(
        pd.DataFrame({"segment": ["a"] * 100 + ["b"] * 500, "pet": pets}), "segment"
    )
    assert segments.divergence(against="b").df().significant[0]
    segments.report(tmp_path / "page.html", against="b")
    assert "snake" not in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "The SQL is not shown" in prose(tmp_path / "page.html")
