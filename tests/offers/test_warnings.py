"""Fits on threads leave the program's warnings and filters as they would be without threads."""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

import basket_sql as bs
import basket_sql.offers.model
from fixtures.make_models import FEATURES


@pytest.fixture
def restless_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.parametrize("callers", [1, 2])
def test_training_neither_warns_nor_changes_the_filters(
    callers, offer_files, small_ensembles, restless_threads
):
    logs = [bs.Offers(*offer_files) for _ in range(callers)]
    with warnings.catch_warnings(record=True, action="always") as caught:
        before = list(warnings.filters)
        with ThreadPoolExecutor(callers) as pool:
            list(pool.map(lambda offers: offers.train("random_forest", FEATURES), logs))
        assert warnings.filters == before
        warnings.warn("the program's own", stacklevel=1)
    assert [str(each.message) for each in caught] == ["the program's own"]


def test_an_estimators_warnings_obey_the_programs_filters(simulated):
    hasty = LogisticRegression(max_iter=1)
    with warnings.catch_warnings(action="error"):
        with pytest.raises(ConvergenceWarning):
            simulated.train(hasty, FEATURES)
        warnings.filterwarnings("ignore", module="sklearn")
        simulated.train(hasty, FEATURES)
