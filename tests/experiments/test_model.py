"""The model finds what was planted, on features of any kind, and nothing where nothing was."""

import numpy as np
import pandas as pd
import pytest

import basket_sql as bs
from fixtures.make_campaign import campaign, planted
from tests.engines.cases import assert_same
from tests.experiments.campaigns import COSTS, DESIGN, FEATURES, PRICED


def uplifts(result):
    return result.df().pivot(index="customer_id", columns="treatment", values="uplift")


def test_new_customers_get_most_of_the_planted_profit(model):
    new = campaign(seed=1)
    profits = pd.DataFrame(planted(new)) * 0.5 - pd.Series(COSTS)
    chosen = model.recommend(new[["customer_id", *FEATURES]]).df()
    assert [*chosen] == ["customer_id", "treatment", "uplift", "reason"]
    earned = sum(profits[arm][chosen.treatment == arm].sum() for arm in profits)
    assert earned > 0.9 * profits.max(axis=1).clip(lower=0).sum()
    assert {*model.importances().df().feature[:2]} == {"age", "channel"}


def test_policies_and_the_qini_curve_cover_the_planted_gains(model, rows):
    policies, added = model.policies(), pd.DataFrame(planted(rows))
    assert policies.settings["verdict"] in policies.notices
    assert policies.settings["verdict"].startswith("Personalising wins")
    random = policies.df().set_index("policy").loc["random treatment"]
    assert random.gain_low < (added * 0.5 - pd.Series(COSTS)).mean(axis=None) < random.gain_high
    point = model.qini().df().set_index(["treatment", "share"]).loc["voucher", 0.25]
    assert point.random_gain < point.gain_low < 12 * 0.25 < point.gain_high


def test_ranking_by_uplift_takes_the_highest_profit(model):
    profits = uplifts(model.predict()) * 0.5 - pd.Series(COSTS)
    expected = profits.idxmax(axis=1).where(profits.max(axis=1) > 0, "nothing")
    assert [*model.recommend(rank_by="uplift").df().treatment.fillna("nothing")] == [*expected]


def test_a_budget_holds(model):
    chosen = model.recommend(budget=100).df()
    assert 99 <= chosen.treatment.map(COSTS).sum() <= 100
    assert "the budget does more elsewhere" in {*chosen.reason[chosen.treatment.isna()]}


@pytest.mark.parametrize(("added", "margin", "advised"), [(0, 1, 0), (5, 1, 1), (-5, -1, 1)])
def test_everyone_is_treated_alike_unless_the_evidence_says_otherwise(rows, added, margin, advised):
    random = np.random.default_rng(0)
    rows["arm"] = random.integers(0, 2, len(rows))
    rows["y"] = rows.spend + added * rows.arm
    model = bs.Experiment(rows, "arm", 0, "y", features=FEATURES, margin=margin).train()
    chosen = model.recommend().df()
    assert [*chosen.row_number] == [*range(1, len(rows) + 1)]
    assert {*chosen.treatment.fillna(0)} == {advised}
    assert {*chosen.reason} == {model.advice.reason}


@pytest.mark.parametrize("kind", ["boolean", "date", "zoned", "gaps", "words", "quotes"])
def test_an_effect_is_found_in_any_kind_of_feature(kind):
    random = np.random.default_rng(0)
    responds, arm = random.random((2, 600)) < 0.5
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(responds * 99 + np.arange(600) % 9, "D")
    feature = {
        "boolean": responds,
        "date": days.date,
        "zoned": days.tz_localize("Asia/Tokyo"),
        "gaps": np.where(responds, np.nan, random.random(600)),
        "words": np.where(responds, "unknown", random.integers(0, 99, 600).astype(str)),
        "quotes": np.where(responds, "it's 100%", 'a "b"'),
    }[kind]
    rows = pd.DataFrame({'a "x" %s': feature, "arm": arm, "y": 10.0 * arm * responds})
    model = bs.Experiment(rows, "arm", False, "y", features=rows.columns[:1]).train()
    uplift = model.predict(rows).df().uplift
    assert uplift[responds].min() > uplift[~responds].max()


def test_a_new_source_is_encoded_as_the_first_was(model, rows, monkeypatch):
    expected = uplifts(model.predict())
    monkeypatch.setattr("basket_sql.experiments.model._CUSTOMERS_AT_ONCE", 500)
    rows = rows[::-1].rename(columns=str.upper).astype({"JOINED": "datetime64[ns]"})
    scored = uplifts(model.predict(rows, where="channel = 'app'"))
    assert len(scored) == (rows.CHANNEL == "app").sum()
    pd.testing.assert_frame_equal(scored, expected.loc[scored.index])


def test_unseen_categories_are_scored_alike_with_a_notice(model, rows):
    kiosk, phone = (model.predict(rows.head(9).assign(channel=c)) for c in ("kiosk", "phone"))
    assert kiosk.arrow() == phone.arrow()
    assert any("No value of 'channel'" in notice for notice in kiosk.notices)


def test_numbers_with_dirty_cells_are_not_taken_for_categories_in_silence(rows):
    rows = rows.head(600).assign(age=[*"abcdef", *map(str, np.arange(594) % 15)])
    dirty = bs.Experiment(rows, **DESIGN, features="age")
    assert any("as categories" in notice for notice in dirty.train().qini().notices)
    with pytest.raises(bs.InputError, match="bins="):
        dirty.balance()
    assert len(dirty.balance(bins={"age": "values"})) == 2


def test_what_cannot_be_learnt_or_scored_is_refused(model, rows):
    one_apart = rows.assign(mailing=["Total", *rows.mailing[1:]])
    for call, message in [
        (lambda: model.predict(rows.drop(columns="age")), "no column 'age'"),
        (lambda: model.predict(rows.assign(customer_id=1)), "is repeated"),
        (lambda: model.predict(where="member"), "filters a source"),
        (lambda: model.recommend(budget=-1), "0 or more"),
        (lambda: model.recommend(rank_by="upift"), "Did you mean 'uplift'"),
        (bs.Experiment(rows, **DESIGN, features="customer_id").train, "share a value"),
        (bs.Experiment(one_apart, **DESIGN, features="age").train, "'Total' has 1"),
    ]:
        with pytest.raises(bs.InputError, match=message):
            call()


@pytest.mark.parametrize("warehouse", ["postgres"], indirect=True)
def test_a_warehouse_trains_the_same_model(warehouse, model):
    theirs = bs.Experiment("campaign", **DESIGN, **PRICED, con=warehouse.con).train()
    for ours, result in [
        (model.policies(), theirs.policies()),
        (model.qini(), theirs.qini()),
        (model.recommend(budget=300), theirs.recommend("campaign", budget=300)),
    ]:
        assert_same(result.arrow().to_pylist(), ours.arrow().to_pylist())
