"""Data that cannot show an effect, or shows it only for some customers."""

import numpy as np
import pandas as pd
import pytest

import basket_sql as bs


def experiment(arms, outcome, cost=0, **features):
    rows = pd.DataFrame({"arm": arms, "outcome": outcome, **features})
    return bs.Experiment(rows, "arm", "none", "outcome", features=[*features], cost=cost)


def test_a_small_control_group_in_which_nobody_bought_proves_nothing(tmp_path):
    bought = np.arange(3000) % 100 == 99
    arms = np.where(np.arange(3000) < 90, "none", "mail")
    trial = experiment(arms, bought, x=np.random.default_rng(0).normal(size=3000))
    assert trial.train().recommend().df().treatment.isna().all()
    experiment(arms, bought).report(tmp_path / "page.html")
    assert "Send nothing for now" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("deciding", [1, 4])
def test_arms_that_the_features_decided_are_refused(deciding):
    chance = np.random.default_rng(0)
    x = chance.normal(size=(4000, 4))
    score = x[:, :deciding].sum(axis=1)
    outcome = 10 * np.exp(score / 2) + chance.normal(size=4000)
    features = dict(zip("abcd", x.T, strict=True))
    with pytest.raises(bs.InputError, match="features decided who was treated"):
        experiment(np.where(score > 0.3, "mail", "none"), outcome, **features).train()


def test_an_arm_is_advised_only_for_the_kind_of_customer_it_was_tried_on(tmp_path):
    chance = np.random.default_rng(0)
    vip = chance.random(4000) < 0.3
    arms = np.where(vip, chance.choice(["none", "gift"], 4000), "none")
    outcome = 5 * (arms == "gift") + chance.normal(20, 5, 4000)
    experiment(arms, outcome, cost=1, vip=vip).train().save(tmp_path / "gift.model")
    model, asked = bs.load_experiment_model(tmp_path / "gift.model"), pd.DataFrame({"vip": vip})
    assert model.predict(asked).df().uplift.notna().tolist() == vip.tolist()
    advised = model.recommend(asked)
    assert advised.df().treatment.notna().tolist() == vip.tolist()
    assert "not tried" in advised.df().reason[~vip].iloc[0]
    assert any("hardly ever tried" in notice for notice in advised.notices)


def test_a_few_huge_orders_do_not_decide_who_responds():
    chance = np.random.default_rng(0)
    arms, x = chance.choice(["none", "mail"], 6000), chance.normal(size=6000)
    outcome = chance.normal(20, 2, 6000) + 3 * (arms == "mail")
    outcome[np.flatnonzero((arms == "mail") & (x > 2))[:10]] += 3000
    trial = experiment(arms, outcome, x=x)
    uplift = trial.train().predict().df().uplift
    assert uplift.std() < 1
    assert uplift.mean() == pytest.approx(trial.effects().df().effect[1], rel=0.02)
