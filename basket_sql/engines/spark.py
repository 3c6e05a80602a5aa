"""Spark, through a SparkSession or Spark Connect."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from basket_sql.core.errors import EngineError, InputError
from basket_sql.engines.base import KIND_OF_TYPE, Engine, Kind, table_exists

_OLDEST_VERSION = 4
_SETTINGS = {
    # Spark fails on a union of checkpoints whose filters it remembers.
    "spark.sql.constraintPropagation.enabled": "false",
    # It also fails on a cached checkpoint that remembers its order, as one does without this.
    "spark.sql.adaptive.enabled": "true",
    # A few baskets or bit sets make much work, which the stock 1 MB would leave to one core.
    "spark.sql.adaptive.coalescePartitions.minPartitionSize": "100KB",
    # Otherwise replacing a partitioned table would keep some of its old rows.
    "spark.sql.sources.partitionOverwriteMode": "static",
}


class Spark(Engine):
    """A work table is a temporary view of a checkpoint, which the executors hold.

    A cached view would keep its query plan, and that doubles with each level of a search.
    """

    dialect = "spark"
    driver_errors = (PySparkException, Py4JError)

    def __init__(self, con: Any, timezone: str | None = None) -> None:
        if isinstance(con, str):
            con = _open(con)
            super().__init__(timezone)
            self._at_end(con.stop)
        elif hasattr(con, "catalog"):
            super().__init__(timezone, con)
        else:
            raise InputError(f"con must be a SparkSession, not a {type(con).__name__}.")
        self._settings = _SETTINGS | {"spark.sql.session.timeZone": self.timezone}
        self.session = con
        self._checkpoints: dict[str, DataFrame] = {}
        self._is_classic = hasattr(con, "_jsc")
        self._tagging = (con.addTag, con.removeTag, con.interruptTag)
        if self._is_classic:
            # A classic session's tags belong to a JVM thread, which Ctrl-C replaces.
            context = con.sparkContext
            self._tagging = (context.addJobTag, context.removeJobTag, context.cancelJobsWithTag)
        with self.running("connect"):
            if int(con.version.partition(".")[0]) < _OLDEST_VERSION:
                raise InputError(
                    f"basket_sql needs Spark {_OLDEST_VERSION} or later, and this is {con.version}."
                )

    def _has_checkpoint_folder(self) -> bool:
        if self._is_classic:
            return bool(self.session.sparkContext.getCheckpointDir())
        return bool(self.session.conf.get("spark.checkpoint.dir", None))

    @contextmanager
    def _job(self) -> Iterator[None]:
        """Run under our settings. Ctrl-C stops our jobs on the cluster too."""
        tag, conf = f"basket_sql_{id(self)}", self.session.conf
        before = {name: conf.get(name, None) for name in self._settings}
        for name, value in self._settings.items():
            conf.set(name, value)
        add_tag, remove_tag, cancel = self._tagging
        add_tag(tag)
        try:
            yield
        except KeyboardInterrupt:
            cancel(tag)
            raise
        finally:
            remove_tag(tag)
            for name, theirs in before.items():
                if theirs is None:
                    conf.unset(name)
                else:
                    conf.set(name, theirs)

    @contextmanager
    def _active(self) -> Iterator[None]:
        """Spark Connect hands a checkpoint to the thread's active session, whichever made it."""
        thread = SimpleNamespace() if self._is_classic else self.session._active_session
        before, thread.session = getattr(thread, "session", None), self.session
        try:
            yield
        finally:
            thread.session = before

    def explain(self, step: str, error: Exception) -> Exception:
        if "TABLE_OR_VIEW_ALREADY_EXISTS" in str(error):
            return table_exists(step)
        # What follows is a query plan or a Java stack.
        words = re.split(r"SQLSTATE|\n\s*at |JVM stacktrace", str(error))[0].strip()
        return super().explain(step, Exception(words))

    def create(self, name: str, select: str) -> int:
        with self._job():
            return self._store(name, self.session.sql(select))

    def upload(self, name: str, table: pa.Table) -> int:
        # A time without a zone must not be given the session's.
        schema = from_arrow_schema(table.schema, prefer_timestamp_ntz=True)
        with self._job():
            return self._store(name, self.session.createDataFrame(table, schema))

    def add_view(self, name: str, rows: DataFrame) -> int:
        """Name a DataFrame of the user's, without running it, and so without a row count."""
        # Dropping a view of the very same plan would drop the user's cache of it too.
        rows.where("true").createTempView(name)
        return 0

    def _store(self, name: str, rows: DataFrame) -> int:
        with self._active():
            is_reliable = self._has_checkpoint_folder()
            rows = rows.checkpoint() if is_reliable else rows.localCheckpoint(eager=False)
            self._checkpoints[name] = rows
            # Only a cache tells the planner the true size, so that small tables are broadcast.
            rows.cache().createTempView(name)
            return rows.count()

    def drop(self, name: str) -> None:
        self.session.catalog.dropTempView(name)
        rows = self._checkpoints.pop(name, None)
        # Spark Connect frees a checkpoint with its DataFrame. A local JVM waits for its collector.
        if rows is not None and self._is_classic:
            rows._jdf.logicalPlan().rdd().unpersist(False)

    def fetch(self, select: str) -> list[tuple[Any, ...]]:
        with self._job():
            return [tuple(row) for row in self.session.sql(select).collect()]

    def arrow(self, select: str) -> pa.Table:
        with self._job():
            rows = self.session.sql(select).toArrow()
        return rows.cast(pa.schema(map(self._in_our_zone, rows.schema)))

    def _in_our_zone(self, field: pa.Field) -> pa.Field:
        if pa.types.is_list(field.type):
            return field.with_type(pa.list_(self._in_our_zone(field.type.value_field)))
        is_instant = pa.types.is_timestamp(field.type) and field.type.tz
        return field.with_type(pa.timestamp("us", self.timezone)) if is_instant else field

    def describe(self, select: str) -> dict[str, Kind]:
        return {
            field.name: KIND_OF_TYPE.get(field.dataType.typeName(), "other")
            for field in self.session.sql(select).schema
        }

    def stored_columns(self, table: str) -> dict[str, Kind] | None:
        exists = self.session.catalog.tableExists(table)
        return self.describe(f"select * from {table}") if exists else None

    def save(self, table: str, select: str, *, replace: bool) -> None:
        catalog = self.session.catalog
        with self._job(), self._active():
            rows = self.session.sql(select)
            if not (replace and catalog.tableExists(table)):
                rows.write.saveAsTable(table, mode="error")
                return
            # Spark's own catalog empties the old table first, so finish the query before that.
            rows, old = rows.localCheckpoint(), self.session.table(table)
            if dict(old.dtypes) == dict(rows.dtypes):
                # The table stays, and with it its place, properties and grants.
                rows.to(old.schema).write.insertInto(table, overwrite=True)
            elif catalog.getTable(table).tableType == "MANAGED":
                rows.write.saveAsTable(table, mode="overwrite")
            else:
                raise InputError(
                    f"The table {table} has other columns, and a new one would not keep its "
                    "location, or who may read it. Alter or drop it first."
                )


def _open(address: str) -> Any:
    """Connect. The client's errors quote a malformed address, token and all, so none is chained."""
    from pyspark.sql.connect.session import SparkSession

    try:
        return SparkSession(address)
    except (PySparkException, ValueError):
        pass
    raise EngineError("The Spark Connect address is not like sc://host:15002/;token=....")
