from contextlib import contextmanager
from unittest.mock import patch

import pytest
from sklearn.base import clone

import basket_sql as bs
from basket_sql.offers.estimators import PRESETS

FEWER_TREES = {
    "gradient_boosting": {"estimator__max_iter": 15, "estimator__learning_rate": 0.4},
    "random_forest": {"n_estimators": 10},
    "adaboost": {"estimator__n_estimators": 5},
}


@contextmanager
def with_fewer_trees():
    presets = {
        name: (clone(PRESETS[name][0]).set_params(**settings), PRESETS[name][1])
        for name, settings in FEWER_TREES.items()
    }
    with patch.dict(PRESETS, presets):
        yield


@pytest.fixture
def small_ensembles():
    """For tests in which the number of trees is not the point."""
    with with_fewer_trees():
        yield


@pytest.fixture(scope="session")
def offer_files(fixtures):
    return [fixtures / "offers" / f"{name}.csv" for name in ("portfolio", "profile", "transcript")]


@pytest.fixture(scope="session")
def simulated(offer_files):
    """On so few rows, a second thread only costs time."""
    return bs.Offers(*offer_files, threads=1)


@pytest.fixture(scope="session")
def without_rewards(offer_files):
    """It has no uplift to fit, which keeps saving quick."""
    return bs.Offers(*offer_files, columns={"reward": None}, threads=1)


@pytest.fixture(scope="session")
def model(simulated):
    """The default model, as `small_ensembles` makes it."""
    with with_fewer_trees():
        return simulated.train(test_from=672)


@pytest.fixture(scope="session")
def model_policies(model):
    return model.policies()


@pytest.fixture(scope="session")
def tree(simulated):
    return simulated.train("decision_tree", test_from=672)


@pytest.fixture(scope="session")
def starbucks(shared):
    files = ("portfolio.json", "profile.json", "transcript.json.gz")
    return bs.Offers(*(shared / "data" / "starbucks" / file for file in files))
