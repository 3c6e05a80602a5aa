"""DuckDB behind a connection of the user's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from basket_sql.core import messages
from basket_sql.core.errors import InputError
from basket_sql.engines.duckdb import setting, try_setting
from basket_sql.engines.duckdb_database import SHARED_USE, DuckDBDatabase
from basket_sql.engines.wide_integers import with_exact_integers

# The SQL counts on these values, which are the usual ones.
_ORDERING = {
    "default_order": "ascending",
    "default_null_order": "nulls_last",
    "preserve_insertion_order": "true",
}


class BorrowedDuckDB(DuckDBDatabase):
    """A cursor on the user's connection, with its own transaction and temporary tables."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, timezone: str | None) -> None:
        self._connection = connection
        self._is_in_their_session = False
        super().__init__(timezone=timezone)

    def _open(self, memory_limit: str | None, threads: int | None) -> duckdb.DuckDBPyConnection:
        with self.theirs() as connection:
            cursor = connection.cursor()
            if search_path := setting(connection, "search_path"):
                try_setting(cursor, "search_path", search_path)
        for name, value in _ORDERING.items():
            if not try_setting(cursor, name, value):
                raise InputError(
                    f"basket_sql needs {name} = {value}, but the connection's configuration is "
                    f"locked. Add {name} to allowed_configs before you lock it."
                )
        return cursor

    def store_theirs(self, name: str, select: str) -> int:
        """Store the rows of a query that only the user's session can run, in our time zone."""
        with self.theirs() as connection:
            zone = setting(connection, "timezone")
            is_moved = zone != self.timezone and try_setting(connection, "timezone", self.timezone)
            try:
                exact = self.interruptibly(partial(with_exact_integers, connection, select))
                return self.store_stream(name, connection.sql(exact))
            finally:
                if is_moved:
                    _restore_zone(connection, zone)

    @contextmanager
    def theirs(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """The user's own session, to read what only it can see."""
        with SHARED_USE:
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


def _restore_zone(connection: duckdb.DuckDBPyConnection, zone: str) -> None:
    try:
        connection.execute("reset session timezone")
        if setting(connection, "timezone") != zone:
            try_setting(connection, "timezone", zone)
    except duckdb.TransactionException:
        messages.notices.warning(
            f"Your transaction is aborted. After the rollback, run: set timezone = '{zone}'"
        )
