"""Each engine with the conformance tables in it, and DuckDB's answers."""

from functools import cache

import duckdb
import pytest

from tests.engines.cases import BY_NAME, assert_same, tables
from tests.engines.servers import scratch_database
from tests.engines.warehouses import DuckDBWarehouse, PostgresWarehouse, SparkWarehouse


@pytest.fixture(scope="session")
def on_duckdb():
    return DuckDBWarehouse(duckdb.connect()).load(tables())


@pytest.fixture(scope="session")
def on_postgres(postgres):
    with scratch_database(postgres) as url:
        yield PostgresWarehouse(url).load(tables())


@pytest.fixture(scope="session")
def on_spark(spark):
    return SparkWarehouse(spark).load(tables())


@pytest.fixture(params=["duckdb", "postgres", "spark"])
def warehouse(request):
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture(scope="session")
def answer(on_duckdb):
    """A case's rows from Python on DuckDB, which other tests check against enumeration."""

    @cache
    def rows_of(name):
        case = BY_NAME[name]
        rows = case.run(on_duckdb.con).arrow().to_pylist()
        if case.expected is None:
            assert rows
        else:
            assert_same(rows, case.expected, in_order=False)
        return rows

    return rows_of
