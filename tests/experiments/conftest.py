import pandas as pd
import pytest

import basket_sql as bs
from tests.experiments.campaigns import DESIGN, PRICED


@pytest.fixture
def rows(fixtures):
    return pd.read_csv(fixtures / "campaign.csv")


@pytest.fixture(scope="session")
def model(fixtures):
    return bs.Experiment(fixtures / "campaign.csv", **DESIGN, **PRICED).train()
