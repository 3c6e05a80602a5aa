import secrets

import duckdb
import pyarrow as pa
import pytest

import basket_sql as bs
from tests.engines.warehouses import DuckDBWarehouse, PostgresWarehouse, SparkWarehouse

ROUTES = ["duckdb python", "duckdb script", "postgres python", "postgres script", "spark script"]
SESSION_ZONE = "Pacific/Auckland"


class _SparkWithPlainTimes(SparkWarehouse):
    """By default Spark would give times without a zone that of the session."""

    def load(self, tables):
        from pyspark.sql.pandas.types import from_arrow_schema

        for name, table in tables.items():
            schema = from_arrow_schema(table.schema, prefer_timestamp_ntz=True)
            self.con.createDataFrame(table, schema).createOrReplaceTempView(name)


@pytest.fixture
def far_warehouse(request):
    """Opens an engine whose session is far from UTC and, in PostgreSQL, puts the day first."""

    def open_warehouse(dialect):
        if dialect == "duckdb":
            connection = duckdb.connect()
            connection.execute(f"set global timezone = '{SESSION_ZONE}'")
            return DuckDBWarehouse(connection)
        server = request.getfixturevalue(dialect)
        if dialect == "postgres":
            settings = f"-cDateStyle%3DSQL,DMY%20-cTimeZone%3D{SESSION_ZONE}"
            return PostgresWarehouse(f"{server}?options={settings}")
        session = server.newSession()
        session.conf.set("spark.sql.session.timeZone", SESSION_ZONE)
        return _SparkWithPlainTimes(session)

    return open_warehouse


@pytest.fixture(params=ROUTES)
def members(request, far_warehouse):
    """Counts a stored table by one route, and gives the members of each segment and bin."""
    dialect, route = request.param.split()
    warehouse = far_warehouse(dialect)

    def count(frame, attribute, rule=None, against="population", **options):
        table = f"t_{secrets.token_hex(4)}"
        warehouse.load({table: pa.Table.from_pandas(frame, preserve_index=False)})
        asked = {"attributes": [attribute], "bins": rule and {attribute: rule}, "against": against}
        options |= {"segment": "segment"}
        if route == "script":
            script = bs.compile("distribution", table, dialect=dialect, **asked, **options)
            rows = warehouse.run(script)
        else:
            segments = bs.Segments(table, con=warehouse.con, **options)
            rows = segments.distribution(**asked).arrow().to_pylist()
        return {(row["segment"], row["bin"]): row["members"] for row in rows if row["members"]}

    return count
