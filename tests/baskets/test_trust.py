import math
import random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import basket_sql as bs
from basket_sql.baskets.fisher import upper_tail
from tests.baskets import enumeration
from tests.baskets.shop import (
    baskets_in,
    is_redundant,
    keyed,
    open_baskets,
    open_lines,
    open_orders,
    random_shop,
)

PLANTED = [
    (("tortilla chips",), ("salsa",)),
    (("pasta",), ("tomato sauce",)),
    (("pasta", "tomato sauce"), ("parmesan",)),
    (("cereal",), ("milk",)),
    (("bread",), ("butter",)),
]


def test_measures_and_redundancy_are_those_of_arules(shared):
    groceries = bs.Baskets(shared / "data/baskets/groceries.parquet", "basket_id", "item")
    found = keyed(groceries.rules(0.001, min_confidence=0.5, measures="all").df())
    expected = pd.read_parquet(shared / "expected/groceries_rules_arules.parquet")
    keys = [(tuple(sorted(r.antecedent)), tuple(r.consequent)) for r in expected.itertuples()]
    ours = pd.DataFrame([found[key] for key in keys])
    for column in expected.columns.drop(["antecedent", "consequent", "redundant"]):
        slack = 1e-12 if column == "improvement" else 0
        np.testing.assert_allclose(ours[column], expected[column], 1e-8, slack, err_msg=column)

    kept = keyed(groceries.rules(0.001, min_confidence=0.5, redundant=False).df())
    assert [key not in kept for key in keys] == expected.redundant.tolist()
    assert len(found) - len(kept) == 572


@pytest.mark.parametrize("seed", range(12))
def test_redundancy_agrees_with_enumeration(seed):
    baskets, chance = baskets_in(random_shop(seed)), random.Random(seed)
    settings = {
        "min_count": chance.choice([1, 2]),
        "min_confidence": chance.choice([0, 0.5, 0.7]),
        "min_lift": chance.choice([0, 1]),
        "max_len": chance.choice([None, None, 2, 4]),
        "max_consequent": chance.choice([1, None]),
    }
    every = enumeration.rules(baskets, **settings)
    found = keyed(open_baskets(baskets).rules(redundant=False, **settings).df())
    assert found.keys() == {rule for rule in every if not is_redundant(rule, every)}


@pytest.mark.parametrize("seed", range(4))
def test_zhang_and_confidence_intervals(seed):
    baskets = baskets_in(random_shop(seed))
    table = open_baskets(baskets).rules(min_count=1, max_len=2, measures="all").df()
    for (left, right), row in keyed(table).items():
        holders = sum(set(left) <= basket for basket in baskets)
        interval = stats.binomtest(row["baskets"], holders).proportion_ci(method="wilson")
        assert (row["confidence_low"], row["confidence_high"]) == pytest.approx(interval)
        assert row["lift_low"] < row["lift"] <= row["lift_high"]
        others = [set(right) <= basket for basket in baskets if not set(left) <= basket]
        without = np.mean(others) if others else math.nan
        zhang = (row["confidence"] - without) / max(row["confidence"], without)
        assert row["zhang"] == pytest.approx(zhang, nan_ok=True)


@pytest.mark.parametrize("cells", [(0.03, 0.07, 0.1), (0.04, 0.01, 0.01), (0.015, 0.005, 0.3)])
def test_the_interval_holds_the_true_lift(cells):
    both, left, right = cells
    draws = np.random.default_rng(1).choice(4, (400, 500), p=[*cells, 1 - sum(cells)])
    lines = pd.DataFrame({"run": np.repeat(range(400), 500), "basket": range(draws.size)})
    lines["item"] = [[["x", "y"], ["x"], ["y"], ["z"]][draw] for draw in draws.ravel()]
    rules = open_lines(lines, by="run").rules(
        min_count=1, require_antecedent="x", measures=["lift_low", "lift_high"]
    )
    lift, table = both / (both + left) / (both + right), rules.df()
    assert 0.92 < ((table.lift_low <= lift) & (lift <= table.lift_high)).mean() < 1


def test_fisher_tail_is_that_of_scipy():
    chance = np.random.default_rng(0)
    total = np.repeat([1, 2, 7, 63, 64, 200, 10_000, 3_000_000], 40)
    left, right = (np.ceil(total * chance.random(len(total)) ** 3).astype(int) for _ in "lr")
    mean = left * right / total
    near = np.round(mean + chance.normal(0, 4, len(total)) * np.sqrt(mean))
    both = np.clip(near, np.maximum(left + right - total, 0), np.minimum(left, right))
    found = upper_tail(*(counts.astype(float) for counts in (both, left, right, total)))
    np.testing.assert_allclose(found, stats.hypergeom.sf(both - 1, total, left, right), rtol=1e-6)


@pytest.mark.parametrize("max_consequent", [1, None])
def test_significance_uses_layered_critical_values(fixtures, max_consequent):
    orders = open_orders(fixtures)
    settings = {"min_count": 8, "max_consequent": max_consequent}
    every = keyed(orders.rules(**settings, measures="adjusted_p").df())

    def critical(length):
        splits = 2 ** (length - 1) - 1 if max_consequent is None or length == 2 else length
        return 0.05 / (length * (length - 1)) / (math.comb(31, length) * splits)

    expected = {k for k, row in every.items() if row["adjusted_p"] <= critical(len(k[0] + k[1]))}
    assert keyed(orders.rules(**settings, significance=0.05).df()).keys() == expected
    assert set(PLANTED) <= expected and len(expected) < len(every) / 5


@pytest.mark.parametrize("seed", range(6))
def test_customers_and_values_agree_with_enumeration(seed):
    lines = random_shop(seed)
    opened = open_lines(lines, customer="customer", value="amount")
    found = keyed(opened.rules(min_count=2, max_len=4, max_consequent=2).df())
    baskets = {basket: rows.to_dict("records") for basket, rows in lines.groupby("basket")}
    assert found
    for (left, right), row in found.items():
        holders = [b for b in baskets.values() if {*left, *right} <= {line["item"] for line in b}]
        visits = pd.Series([basket[0]["customer"] for basket in holders]).value_counts()
        assert row["customers"] == len(visits)
        assert row["top_customer_share"] == pytest.approx(visits.max() / len(holders), nan_ok=True)
        for column, items in {"value": left + right, "consequent_value": right}.items():
            amounts = [line["amount"] for b in holders for line in b if line["item"] in items]
            assert row[column] == round(sum(amounts), 2)

    shared = keyed(opened.rules(min_count=2, max_len=4, max_consequent=2, min_customers=3).df())
    assert list(shared) == [rule for rule, row in found.items() if row["customers"] >= 3]


def test_a_standing_order_is_exposed_and_removed(fixtures):
    orders = open_orders(fixtures, customer="customer_id")
    [top] = orders.rules(0.01, significance=0.05, top_k=1).df().to_dict("records")
    assert {*top["antecedent"], *top["consequent"]} == {"tonic", "batteries"}
    assert (top["baskets"], top["customers"], top["top_customer_share"]) == (25, 1, 1)
    kept = keyed(orders.rules(0.01, significance=0.05, min_customers=5).df())
    assert set(PLANTED) <= kept.keys()
    assert not any("tonic" in left + right for left, right in kept)


def test_a_later_period_tells_planted_rules_from_chance(fixtures):
    halves = open_orders(fixtures, by="ordered_on", period="2026-04-01")
    checked = keyed(halves.check(min_count=5, min_lift=1.5, max_len=3).df())
    assert all(checked[rule]["holds"] for rule in PLANTED)
    planted = {item for left, right in PLANTED for item in left + right} | {"tonic", "limes"}
    chance = [row for (left, right), row in checked.items() if planted.isdisjoint(left + right)]
    assert len(chance) > 10
    assert np.mean([row["holds"] for row in chance]) < 0.15
