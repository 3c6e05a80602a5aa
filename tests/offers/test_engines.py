"""Clocks, nested values and the models' SQL give the same on every engine."""

import pandas as pd
import pytest

import basket_sql as bs
from tests.offers import logs


@pytest.fixture(params=["postgres", "spark"])
def con(request):
    return request.getfixturevalue(request.param)


def assert_same(answers, con):
    for theirs, ours in zip(answers(con=con), answers(), strict=True):
        pd.testing.assert_frame_equal(theirs.df(), ours.df(), check_dtype=False)


def test_a_zoned_log_with_nested_values(con):
    log = logs.transcript(logs.random_events(0))
    values = [
        {"amount": amount} if pd.isna(offer) else {"offer id": offer}
        for offer, amount in zip(log.offer_id, log.amount, strict=True)
    ]
    times = pd.Timestamp("2025-03-22", tz="Europe/Paris") + pd.to_timedelta(log.time, unit="h")
    log = log[["consumer_id", "event"]].assign(time=times, value=values)

    def answers(**options):
        offers = bs.Offers(
            logs.PORTFOLIO, logs.PROFILE, log, timezone="Europe/Paris", end="2025-04-04", **options
        )
        return [offers.summary(), offers.daily(window="valid"), offers.sensitivity(wide=True)]

    assert_same(answers, con)


def test_bad_values_are_refused_by_name(con):
    log = logs.transcript([("ann", "transaction", 0, 1)])[["consumer_id", "event", "time"]]
    with pytest.raises(bs.InputError, match="amount 'five'"):
        bs.Offers(logs.PORTFOLIO, logs.PROFILE, log.assign(value="{'amount': 'five'}"), con=con)
    with pytest.raises(bs.InputError, match="joined on 20170230"):
        bs.Offers(
            logs.PORTFOLIO, logs.PROFILE.assign(joined=20170230), log.assign(value="{}"), con=con
        )


def test_a_model_and_its_policies(con, offer_files):
    def answers(**options):
        portfolio = pd.read_csv(offer_files[0]).assign(name=list("ABCD"), shelf=list("xxyy"))
        offers = bs.Offers(portfolio, *offer_files[1:], **options)
        model = offers.train("knn", ["age", "income", "difficulty", "portfolio_shelf_x"])
        policies = model.policies()
        named = policies.df().dropna(subset="offer_id")
        assert [*named["name"]] == [*portfolio.set_index("offer_id")["name"][named.offer_id]] != []
        return [model.metrics(), policies, model.recommend(rank_by="uplift", budget=300)]

    assert_same(answers, con)
