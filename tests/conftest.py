import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def fixtures():
    """The folder of the project's own small data."""
    return ROOT / "fixtures"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and outside answers, which is not part of the project."""
    folder = Path(os.environ.get("BASKET_SQL_SHARED", ROOT.parent / "shared"))
    if not (folder / "expected").is_dir():
        pytest.skip("the public data is not here; set BASKET_SQL_SHARED to its folder")
    return folder
