import pytest

import basket_sql as bs


@pytest.fixture(scope="session")
def offer_files(fixtures):
    return [fixtures / "offers" / f"{name}.csv" for name in ("portfolio", "profile", "transcript")]


@pytest.fixture(scope="session")
def simulated(offer_files):
    return bs.Offers(*offer_files)


@pytest.fixture(scope="session")
def without_rewards(offer_files):
    """It has no uplift to fit, which keeps saving quick."""
    return bs.Offers(*offer_files, columns={"reward": None})


@pytest.fixture(scope="session")
def model(simulated):
    return simulated.train(test_from=672)


@pytest.fixture(scope="session")
def starbucks(shared):
    files = ("portfolio.json", "profile.json", "transcript.json.gz")
    return bs.Offers(*(shared / "data" / "starbucks" / file for file in files))
