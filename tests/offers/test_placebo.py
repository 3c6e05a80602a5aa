"""A few runs of benchmarks/uplift_placebo.py, on simulated purchases."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.uplift_placebo import DAYS, DESIGNS, run


def outcome(design, consumers=800):
    """Richer consumers spend more, and everyone buys more often as the month goes on."""
    random = np.random.default_rng(0)
    profile = pd.DataFrame(
        {
            "consumer_id": range(consumers),
            "age": random.integers(20, 90, consumers),
            "income": random.integers(30, 120, consumers) * 1000,
        }
    )
    buyers = profile.loc[profile.index.repeat(random.poisson(8, consumers))]
    purchases = buyers[["consumer_id"]].assign(
        time=random.triangular(0, 24 * DAYS, 24 * DAYS, len(buyers)).astype(int),
        amount=random.gamma(4, buyers.income / 30_000).round(2),
    )
    found = run(DESIGNS[design], profile, purchases, random)
    assert found["refusal"] is None
    return found


@pytest.mark.parametrize(
    ("design", "is_targeted"),
    [("one coupon a wave", False), ("3% control", False), ("all or nothing", True)],
)
def test_coupons_that_do_nothing_are_not_found_to_pay(design, is_targeted):
    found = outcome(design)
    assert found["best single coupon"]
    assert found["uplift"]
    assert not found["wins"]
    assert not found["sends"]
    assert found["not random"] == is_targeted


def test_an_effect_that_depends_on_age_is_found():
    found = outcome("planted: by age")
    assert found["best single coupon"]
    assert found["wins"]
    assert found["right advice"]
