"""The feature tables, against plain Python and against outside answers."""

import random
from math import ceil
from statistics import geometric_mean, mean

import duckdb
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from tests.offers import logs
from tests.offers.logs import DAYS


def rows(result):
    return result.arrow().to_pylist()


@pytest.mark.parametrize("seed", range(6))
def test_whole_period_tables_equal_a_day_by_day_count(seed):
    events = logs.random_events(seed)
    offers = logs.offers(events)
    spend, targets = rows(offers.spend()), rows(offers.targets())
    assert (len(spend), len(targets)) == (4, 12)
    for row in spend:
        who = row.pop("consumer_id")
        assert row == pytest.approx(logs.spend(events, who, DAYS))
    for row in targets:
        uses = logs.uses(events, row["consumer_id"], row["offer_id"])
        assert (row["received"], row["used"]) == (bool(uses), any(uses.values()))
    for rule in ("view", "valid"):
        for row in rows(offers.sensitivity(window=rule)):
            who, offer = row.pop("consumer_id"), row.pop("offer_id")
            assert row == pytest.approx(logs.sensitivity(events, who, offer, DAYS, rule))


@pytest.mark.parametrize("seed", range(3))
def test_daily_lists_each_days_spend_and_coupons(seed):
    events = logs.random_events(seed)
    offers = logs.offers(events)
    daily, wide = rows(offers.daily()), rows(offers.daily(wide=True))
    assert len(daily) == 4 * DAYS
    for row, flags in zip(daily, wide, strict=True):
        who, day = row["consumer_id"], row["day"]
        assert row["spend"] == logs.spend_by_day(events, who, DAYS)[day]
        for offer in logs.COUPONS:
            days = {
                "viewed": {e[2] // 24 for e in events if e[:2] + e[3:] == (who, "viewed", offer)},
                "open": logs.window(events, who, offer, DAYS),
                "used": {
                    hours[0] // 24 for hours in logs.uses(events, who, offer).values() if hours
                },
            }
            for state, marked in days.items():
                assert (offer in row[state]) == flags[f"{state}_{offer}"] == (day in marked)
    assert rows(offers.daily(consumer_id="bob")) == daily[DAYS : 2 * DAYS]


@pytest.mark.parametrize("seed", range(6))
def test_training_rows_are_the_same_figures_as_of_each_receipt(seed):
    events, rule = logs.random_events(seed, count=240), ["view", "valid"][seed % 2]
    expected = {
        (who, offer, hour): bool(completions)
        for who in logs.PROFILE.consumer_id
        for offer, (_, duration) in logs.COUPONS.items()
        for hour, completions in logs.uses(events, who, offer).items()
        if hour + 24 * duration < DAYS * 24
    }
    training = rows(logs.offers(events).training_set(window=rule))
    assert len(training) == len(expected)
    for row in training:
        who, offer, hour = row["consumer_id"], row["offer_id"], row["received_at"]
        before, days = [event for event in events if event[2] < hour], ceil(hour / 24)
        uses = {coupon: logs.uses(before, who, coupon) for coupon in logs.COUPONS}
        purchases = [e for e in before if e[:2] == (who, "transaction") and e[3] > 0]
        amounts, duration = [e[3] for e in purchases], logs.COUPONS[offer][1]
        receipts, waits = {e for e in before if e[:2] == (who, "received")}, logs.waits(before, who)
        pending = [
            coupon
            for coupon, (_, lasts) in logs.COUPONS.items()
            for at, completions in uses[coupon].items()
            if not completions and at + 24 * lasts >= hour
        ]
        figures = {
            "used": expected[who, offer, hour],
            **logs.spend(before, who, days),
            **logs.sensitivity(before, who, offer, days, rule),
            "avg_purchase": sum(amounts) / len(amounts) if amounts else None,
            "offers_received": len(receipts),
            "coupons_used": sum(bool(hours) for each in uses.values() for hours in each.values()),
            "this_coupon_received": len(uses[offer]),
            "this_coupon_pending": sum(offer == coupon for coupon in pending),
            "this_coupon_days_left": max([0, *((at - hour) / 24 + duration for at in uses[offer])]),
            "coupons_pending": len(pending),
            "typical_purchase": geometric_mean(amounts) if amounts else None,
            "days_since_purchase": min(((hour - e[2]) / 24 for e in purchases), default=None),
            "view_rate": len(waits) / len(receipts) if receipts else None,
            "avg_hours_to_view": mean(waits) if waits else None,
        }
        assert {name: row[name] for name in figures} == pytest.approx(figures)


@pytest.mark.parametrize("seed", range(4))
def test_events_at_and_after_a_receipt_leave_its_features_unchanged(seed):
    events = logs.random_events(seed)
    training = rows(logs.offers(events).training_set())
    row = random.Random(seed).choice([row for row in training if row["received_at"] > 96])
    who, offer, hour = key = row["consumer_id"], row["offer_id"], row["received_at"]
    outcome = [] if row["used"] else [(who, "viewed", hour, offer), (who, "completed", hour, offer)]
    changed = [
        *(event for event in events if event[2] < hour),
        *(event for event in logs.random_events(seed + 100, days=30) if event[2] >= hour),
        *((who, "received", hour, coupon) for coupon in logs.COUPONS),
        (who, "transaction", hour, 500),
        *outcome,
    ]
    [again] = [
        other
        for other in rows(logs.offers(changed).training_set())
        if (other["consumer_id"], other["offer_id"], other["received_at"]) == key
    ]
    del row["used"], again["used"]
    assert again == pytest.approx(row)


@pytest.mark.parametrize(
    ("viewed", "completed", "used"),
    [(10, 10, True), (58, 58, True), (58, 59, False), (21, 20, False), (9, 20, False)],
)
def test_use_is_receipt_then_view_then_completion_by_expiry(viewed, completed, used):
    times = {"received": 10, "viewed": viewed, "completed": completed}
    offers = logs.offers([("ann", event, hour, "a") for event, hour in times.items()])
    assert rows(offers.targets())[0]["used"] is used


def test_a_completion_is_credited_to_the_earliest_receipt_alone():
    steps = [
        ("received", 0),
        ("received", 24),
        ("viewed", 30),
        ("completed", 40),
        ("completed", 40),
    ]
    events = [("ann", event, hour, "a") for event, hour in steps] + [("bob", "transaction", 99, 1)]
    assert logs.offers(events).training_set().df().used.tolist() == [True, False]


def test_features_do_not_rely_on_least_and_greatest_skipping_nulls():
    """On some engines, either is null if any of its arguments is."""
    con = duckdb.connect()
    con.execute("create macro greatest(a, b) as case when a > b then a when a <= b then b end")
    con.execute("create macro least(a, b) as case when a < b then a when a >= b then b end")
    assert con.sql("select greatest(1, null)").fetchall() == [(None,)]
    events = logs.random_events(0)
    usual, strict = logs.offers(events), logs.offers(events, con=con)
    for table in ("spend", "sensitivity", "training_set"):
        pd.testing.assert_frame_equal(getattr(strict, table)().df(), getattr(usual, table)().df())


def test_a_model_can_take_every_feature_of_the_training_set(simulated):
    """A feature that a model's rows lacked would be refused, or silently 0."""
    training = simulated.training_set().df()
    features = training.columns[4:].tolist()
    seen = []

    class Recorder(DummyClassifier):
        def fit(self, X, y):
            seen.append(X)
            return super().fit(X, y)

    assert simulated.train(Recorder(), features).features == features
    varies = max(seen, key=len).std(axis=0)[: len(features)] > 0
    assert varies.tolist() == (training[features].nunique() > 1).tolist()


def test_wide_tables_are_the_long_ones_turned():
    offers = logs.offers(logs.random_events(0))
    for method, column in [(offers.sensitivity, "sensitivity"), (offers.targets, "used")]:
        turned = method().df().pivot(index="consumer_id", columns="offer_id", values=column)
        wide = method(wide=True).df().set_index("consumer_id")
        pd.testing.assert_frame_equal(wide, turned, check_names=False)


def test_bands_hold_their_upper_edge_to_the_cent():
    events = [("ann", "transaction", 0, 0.1)] * 3 + [("ann", "transaction", 24, 0.31)]
    [ann, *_] = rows(logs.offers(events).spend(bands=[0.3, 2]))
    assert (ann["days_0_to_0_3"], ann["days_0_3_to_2"], ann["days_over_2"]) == (1, 1, 0)


def test_profile_and_portfolio_are_one_hot():
    offers = logs.offers(logs.random_events(0))
    profile = offers.profile_features().df().set_index("consumer_id")
    assert profile.tenure_days.tolist() == [10, 71, 0, 56]
    assert profile.complete_profile.tolist() == [True, True, False, True]
    flags = profile.iloc[:, 4:]
    assert {who: " ".join(flags.columns[row == 1]) for who, row in flags.iterrows()} == {
        "ann": "gender_f age_30_to_40 income_40000_to_60000 joined_year_2024 joined_month_3",
        "bob": "gender_m age_under_30 income_100000_and_over joined_year_2023 joined_month_12",
        "cy": "gender_unknown age_unknown income_unknown joined_year_2024 joined_month_3",
        "idle": "gender_f age_70_and_over income_under_40000 joined_year_2024 joined_month_1",
    }
    assert offers.portfolio_features().arrow().to_pydict() == {
        "offer_id": ["a", "b", "free"],
        "reward": [5, 2, 1],
        "difficulty": [5, 10, 0],
        "duration": [2, 4, 3],
        "type_bogo": [1, 0, 0],
        "type_discount": [0, 1, 1],
        "channel_email": [1, 1, 0],
        "channel_web": [1, 0, 1],
    }


def test_starbucks_equals_the_outside_answers(starbucks, shared):
    coupons = starbucks.sensitivity().df().merge(starbucks.targets().df())
    for ours, name in [(starbucks.spend().df(), "spend"), (coupons, "coupons")]:
        expected = pd.read_parquet(shared / "expected" / f"starbucks_{name}.parquet")
        pd.testing.assert_frame_equal(ours, expected, check_dtype=False, rtol=0, atol=1e-11)
    [summary] = rows(starbucks.summary())
    assert (summary["complete_profiles"], summary["days"]) == (14_825, 30)
