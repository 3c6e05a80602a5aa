"""DuckDB: embedded, in a database file, or behind the user's connection."""

import os
import re
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb

from basket_sql.core import messages
from basket_sql.core.errors import InputError, LimitError
from basket_sql.engines.base import Engine, Kind
from basket_sql.engines.wide_integers import with_exact_integers

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")

_TYPES_OF_KIND: dict[Kind, str] = {
    "text": "varchar enum",
    "integer": "tinyint smallint integer bigint hugeint "
    "utinyint usmallint uinteger ubigint uhugeint",
    "decimal": "decimal",
    "float": "float double",
    "boolean": "boolean",
    "date": "date",
    "timestamp": "timestamp timestamp_s timestamp_ms timestamp_ns timestamptz_ns",
    "list": "list array",
    "struct": "struct",
}
_KIND_OF_TYPE = {name: kind for kind, names in _TYPES_OF_KIND.items() for name in names.split()}

# How long to wait for another process to let go of a database file.
LOCK_WAIT_SECONDS = 10.0
# How DuckDB says that one does, on POSIX and on Windows.
_FILE_IS_HELD = re.compile("Could not set lock|is already open in|used by another process")
# The SQL counts on these values, which are the usual ones.
_ORDERING = {
    "default_order": "ascending",
    "default_null_order": "nulls_last",
    "preserve_insertion_order": "true",
}
# Our threads take turns on what they may share: a user's connection or a database file.
_SHARED_USE = threading.RLock()
_SESSIONS: "weakref.WeakSet[duckdb.DuckDBPyConnection]" = weakref.WeakSet()


def _abandon_sessions() -> None:
    """Never close one after a fork: it would wait for the parent's threads and delete its spill."""
    import ctypes

    for session in _SESSIONS:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)


def column_kinds(relation: duckdb.DuckDBPyRelation) -> dict[str, Kind]:
    return {
        name: _KIND_OF_TYPE.get(column_type.id.split()[0], "other")
        for name, column_type in zip(relation.columns, relation.types, strict=True)
    }


def _setting(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    [(value,)] = connection.execute(f"select current_setting('{name}')::text").fetchall()
    return "UTC" if value == "Etc/UTC" else str(value)


def _set(connection: duckdb.DuckDBPyConnection, name: str, value: str) -> bool:
    """Whether the session now has this value, which a locked configuration may forbid."""
    try:
        connection.execute(f"set session {name} = {_literal(value)}")
    except duckdb.InvalidInputException:
        return _setting(connection, name).lower() == value.lower()
    return True


def _literal(text: object) -> str:
    """Unlike a parameter, this does not make DuckDB import pandas."""
    return "'" + str(text).replace("'", "''") + "'"


class DuckDB(Engine):
    """Embedded and in memory, with a temporary folder for what does not fit."""

    dialect = "duckdb"
    driver_errors = (duckdb.Error,)

    def __init__(
        self,
        memory_limit: str | None = None,
        threads: int | None = None,
        timezone: str | None = None,
    ) -> None:
        super().__init__(timezone)
        self._worker = ThreadPoolExecutor(1)
        try:
            self.scratch = Path(tempfile.mkdtemp(prefix="basket_sql_"))
        except OSError as error:
            raise LimitError(
                f"No temporary folder can be made. Set TMPDIR to a folder with room. {error}"
            ) from None
        self._at_end(partial(shutil.rmtree, self.scratch, ignore_errors=True))
        with self.running("connect"):
            self.session = self._open(memory_limit, threads)
            _SESSIONS.add(self.session)
            _set(self.session, "enable_progress_bar", "false")
            self._has_our_zone = _set(self.session, "timezone", self.timezone)

    def _open(self, memory_limit: str | None, threads: int | None) -> duckdb.DuckDBPyConnection:
        bounds = {"memory_limit": memory_limit, "threads": threads}
        given = {name: value for name, value in bounds.items() if value is not None}
        try:
            return duckdb.connect(
                config={
                    "temp_directory": str(self.scratch / "spill"),
                    "autoinstall_known_extensions": False,
                    "python_enable_replacements": False,
                    **given,
                }
            )
        except duckdb.Error as error:
            raise InputError(
                f"memory_limit= takes a size such as 2GB, and threads= a count from 1. {error}"
            ) from None

    def interruptibly(self, work: Callable[[], T]) -> T:
        """Run a query on another thread: DuckDB can keep this one from noticing Ctrl-C."""
        outcome = self._worker.submit(work)
        try:
            while not outcome.done():
                # Without a timeout, Windows would not wake for the signal.
                with suppress(TimeoutError):
                    outcome.exception(timeout=0.2)
        finally:
            while not outcome.done():
                self._interrupt()
                wait([outcome], timeout=0.02)
        return outcome.result()

    def _interrupt(self) -> None:
        self.session.interrupt()

    def explain(self, step: str, error: Exception) -> Exception:
        if isinstance(error, duckdb.OutOfMemoryException):
            return LimitError(
                f"The step {step!r} ran out of memory. Raise memory_limit=, lower threads=, or ask "
                f"for less, such as a higher threshold. {str(error).splitlines()[0]}"
            )
        if "No space left on device" in str(error):
            return LimitError(
                f"The disk filled up in the step {step!r}. Make room, or set TMPDIR to a larger "
                f"disk for spill files. {error}"
            )
        # The SQL that DuckDB quotes is ours, and would only bury the reason.
        return super().explain(step, Exception(str(error).partition("\n\nLINE ")[0]))

    def create(self, name: str, select: str) -> int:
        return int(self.fetch(f"create temporary table {name} as {select}")[0][0])

    def upload(self, name: str, table: "pa.Table") -> None:
        self.store_stream(name, table)

    def store_stream(self, name: str, rows: Any) -> int:
        """Store anything that gives an Arrow stream, a batch at a time."""
        # As a bare stream, DuckDB reads it without importing pyarrow.dataset and pandas.
        self.session.register("incoming_rows", self.interruptibly(rows.__arrow_c_stream__))
        try:
            return self.create(name, "from incoming_rows")
        finally:
            self.session.unregister("incoming_rows")

    def drop(self, name: str) -> None:
        self.session.execute(f"drop table if exists temp.main.{name}").fetchall()

    def fetch(self, select: str) -> list[tuple[Any, ...]]:
        return self.interruptibly(lambda: self.session.execute(select).fetchall())

    def arrow(self, select: str) -> "pa.Table":
        exact = self.interruptibly(partial(with_exact_integers, self.session, select))
        return self.interruptibly(lambda: self.session.sql(exact).to_arrow_table())

    def describe(self, select: str) -> dict[str, Kind]:
        return self.columns_of(self.session.sql(select))

    def columns_of(self, relation: duckdb.DuckDBPyRelation) -> dict[str, Kind]:
        if not self._has_our_zone and any("TIME ZONE" in str(each) for each in relation.types):
            zone = _setting(self.session, "timezone")
            raise InputError(
                f"The connection is locked to the time zone {zone}, so its times cannot be read in "
                f"{self.timezone}. Give timezone={zone!r}, or add TimeZone to allowed_configs "
                "before you lock it."
            )
        return column_kinds(relation)

    def _from_catalog(self, select: str) -> list[Any]:
        """One column about the user's database, which an embedded engine does not have."""
        return []

    def views(self, names: list[str]) -> list[str]:
        return self._from_catalog(
            "select sql from duckdb_views() where not internal and sql <> '' "
            f"and lower(view_name) in ({', '.join(map(_literal, names))})"
        )

    def may_read_files(self, table: str | None) -> bool:
        if table is None:
            return True
        are_tables = self._from_catalog(
            "select is_table from (select true as is_table, table_name from duckdb_tables() "
            "union all select false, view_name from duckdb_views()) "
            f"where lower(table_name) = {_literal(table)}"
        )
        return not are_tables or not all(are_tables)

    def _table_columns(self, table: str) -> dict[str, Kind] | None:
        try:
            return column_kinds(self.session.sql(f"from {table}"))
        except (duckdb.CatalogException, duckdb.BinderException):
            return None

    def save(self, table: str, select: str, *, replace: bool) -> None:
        raise InputError(f"There is no database to keep {table} in. Give one with con=.")

    def _create_table(self, table: str, select: str, replace: bool) -> None:
        try:
            self.fetch(f"create {'or replace ' if replace else ''}table {table} as {select}")
        except duckdb.Error as error:
            if "already exists" in str(error) and not replace:
                raise InputError(
                    f"The table {table} exists already. Set replace=True to write over it."
                ) from None
            if "read-only mode" in str(error):
                raise InputError(
                    f"The database is read-only, so {table} cannot be stored. Open it for writing, "
                    "or write a file."
                ) from None
            raise


class BorrowedDuckDB(DuckDB):
    """A cursor on the user's connection, with its own transaction and temporary tables."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, timezone: str | None) -> None:
        self._connection = connection
        self._is_in_their_session = False
        super().__init__(timezone=timezone)

    def _open(self, memory_limit: str | None, threads: int | None) -> duckdb.DuckDBPyConnection:
        with self.theirs() as connection:
            cursor = connection.cursor()
            if search_path := _setting(connection, "search_path"):
                _set(cursor, "search_path", search_path)
        for name, value in _ORDERING.items():
            if not _set(cursor, name, value):
                raise InputError(
                    f"basket_sql needs {name} = {value}, but the connection's configuration is "
                    f"locked. Add {name} to allowed_configs before you lock it."
                )
        return cursor

    def store_theirs(self, name: str, select: str) -> int:
        """Store the rows of a query that only the user's session can run, in our time zone."""
        with self.theirs() as connection:
            zone = _setting(connection, "timezone")
            is_moved = zone != self.timezone and _set(connection, "timezone", self.timezone)
            try:
                exact = self.interruptibly(partial(with_exact_integers, connection, select))
                return self.store_stream(name, connection.sql(exact))
            finally:
                if is_moved:
                    _restore_zone(connection, zone)

    @contextmanager
    def theirs(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """The user's own session, to read what only it can see."""
        with _SHARED_USE:
            self._is_in_their_session = True
            try:
                yield self._connection
            finally:
                self._is_in_their_session = False

    def _interrupt(self) -> None:
        super()._interrupt()
        if self._is_in_their_session:
            self._connection.interrupt()

    def _from_catalog(self, select: str) -> list[Any]:
        with self.running("open the source"), self.theirs() as connection:
            return [value for (value,) in connection.execute(select).fetchall()]

    def database_files(self) -> list[Path]:
        paths = self._from_catalog("select path from duckdb_databases() where path is not null")
        # For other kinds of database, the path is an address.
        return [Path(path).absolute() for path in paths if os.path.isfile(path)]  # noqa: PTH113

    def stored_columns(self, table: str) -> dict[str, Kind] | None:
        return self._table_columns(table)

    def shares(self, table: str) -> bool:
        """Whether our cursor sees the same rows as the user's session under a table's last name."""
        with self.theirs() as connection:
            transactions = {connection.execute("select txid_current()").fetchall()[0] for _ in "12"}
            entries = connection.execute(
                "select temporary, table_name from duckdb_tables() "
                "union all select true, view_name from duckdb_views() where not internal"
            ).fetchall()
        # A view may read the session's variables, so it counts as private too.
        private = [is_private for is_private, name in entries if name.lower() == table.lower()]
        return len(transactions) == 2 and bool(private) and not any(private)

    def save(self, table: str, select: str, *, replace: bool) -> None:
        self._create_table(table, select, replace)


def _restore_zone(connection: duckdb.DuckDBPyConnection, zone: str) -> None:
    try:
        connection.execute("reset session timezone")
        if _setting(connection, "timezone") != zone:
            _set(connection, "timezone", zone)
    except duckdb.TransactionException:
        messages.notices.warning(
            f"Your transaction is aborted. After the rollback, run: set timezone = '{zone}'"
        )


class DuckDBFile(DuckDB):
    """Embedded, with a file attached only while it is read or written, so others can use it."""

    def __init__(
        self, path: Path, memory_limit: str | None, threads: int | None, timezone: str | None
    ) -> None:
        super().__init__(memory_limit, threads, timezone)
        self._path = path.absolute()
        name = path.name.lstrip(".").split(".")[0]
        name += "_db" if name.lower() in ("main", "memory", "system", "temp") else ""
        self._catalog = '"' + name.replace('"', '""') + '"'

    @contextmanager
    def attached(self, *, writable: bool = False) -> Iterator[None]:
        """Make the file the default database. Enter this before `running`."""
        self._refuse_fork()
        with _SHARED_USE:
            self._attach(writable)
            try:
                self.session.execute(f"use {self._catalog}")
                yield
            finally:
                self.session.execute(f"use memory; detach {self._catalog}")

    def _attach(self, writable: bool) -> None:
        path = _literal(self._path)
        mode = "read_write" if writable else "read_only"
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                self.session.execute(f"attach {path} as {self._catalog} (type duckdb, {mode})")
                return
            except duckdb.IOException as error:
                if not _FILE_IS_HELD.search(str(error)):
                    raise InputError(f"The database cannot be opened. {error}") from None
                if time.monotonic() > deadline:
                    raise InputError(
                        f"Another program holds {self._path.name!r} open. Close it there, or pass "
                        f"its connection as con=. {error}"
                    ) from None
                messages.progress.debug(f"waiting for {self._path.name}")
                time.sleep(0.05)

    def _from_catalog(self, select: str) -> list[Any]:
        with self.attached(), self.running("open the source"):
            return [value for (value,) in self.fetch(select)]

    def database_files(self) -> list[Path]:
        return [self._path]

    def stored_columns(self, table: str) -> dict[str, Kind] | None:
        with self.attached():
            return self._table_columns(table)

    def save(self, table: str, select: str, *, replace: bool) -> None:
        with self.attached(writable=True):
            self._create_table(table, select, replace)


def open_duckdb(
    con: Any, memory_limit: str | None, threads: int | None, timezone: str | None
) -> DuckDB:
    """The engine for None, a DuckDB connection or the path of a database file."""
    if con is None or (isinstance(con, str) and con == ":memory:"):
        return DuckDB(memory_limit, threads, timezone)
    if isinstance(con, str | Path):
        return _open_file(Path(con).expanduser(), memory_limit, threads, timezone)
    if not isinstance(con, duckdb.DuckDBPyConnection):
        raise InputError(
            "con= takes a DuckDB connection or file, a psycopg connection or PostgreSQL URL, or a "
            f"SparkSession, not a {type(con).__name__}."
        )
    if memory_limit or threads:
        messages.notices.warning("Your connection keeps its own memory limit and threads.")
    return BorrowedDuckDB(con, timezone)


def _open_file(
    path: Path, memory_limit: str | None, threads: int | None, timezone: str | None
) -> DuckDB:
    if not path.is_file():
        raise InputError(f"There is no database file {str(path)!r}. Check the path given as con=.")
    engine = DuckDBFile(path, memory_limit, threads, timezone)
    with engine.running("connect"), suppress(duckdb.ResourceInUseException), engine.attached():
        return engine
    # This process has the file open already, and DuckDB shares it only on the same terms.
    for read_only in (False, True):
        with suppress(duckdb.Error):
            return BorrowedDuckDB(duckdb.connect(path, read_only=read_only), timezone)
    raise InputError(f"This program has {path.name!r} open already. Pass that connection as con=.")
