"""PostgreSQL, through psycopg."""

import re
import weakref
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
import pyarrow as pa
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row
from psycopg.types.json import Jsonb

from basket_sql.engines.base import Engine, Kind, table_exists
from basket_sql.engines.postgres_types import Column, columns_of, declaration, to_batch
from basket_sql.errors import EngineError, InputError
from basket_sql.garbage import garbage_collection_paused
from basket_sql.macros import load_macros

Cursor = psycopg.Cursor[tuple[Any, ...]]

_BATCH_ROWS = 50_000
_WORK_TABLE = re.compile(r"_[0-9a-f]{8}\b")
_LOST_WORK_TABLE = (
    "A work table goes with a rollback, or when a pooler changes the session. "
    "Start the analysis again, after a commit or on a direct connection."
)


class Postgres(Engine):
    """Each statement is a transaction or, inside one of the user's, a savepoint."""

    dialect = "postgres"
    driver_errors = (psycopg.Error,)

    def __init__(self, con: "psycopg.Connection[Any] | str") -> None:
        super().__init__()
        if isinstance(con, str):
            con = _open(con)
            weakref.finalize(self, con.close)
        elif not isinstance(con, psycopg.Connection):
            raise InputError("con must be a psycopg.Connection, not a cursor or an async one.")
        self._connection = con
        self._tuning = "".join(load_macros("postgres")._tuning(local=True))

    def allows_work_tables(self) -> bool:
        """False on a read replica, in a read-only session, and for a role without the right."""
        with self.running("connect"):
            [(allowed,)] = self.fetch(
                "select current_setting('transaction_read_only') = 'off' "
                "and has_database_privilege(current_database(), 'temporary')"
            )
        return bool(allowed)

    @contextmanager
    def _cursor(self) -> Iterator[Cursor]:
        is_ours = self._connection.info.transaction_status == TransactionStatus.IDLE
        with (
            self._connection.transaction(),
            psycopg.Cursor(self._connection, row_factory=tuple_row) as cursor,
        ):
            # In a transaction of the user's, the settings would outlast our statement.
            if is_ours:
                _execute(cursor, self._tuning)
            yield cursor

    def explain(self, step: str, error: Exception) -> Exception:
        if isinstance(error, psycopg.errors.DuplicateTable):
            return table_exists(step)
        if isinstance(error, psycopg.Error) and (words := error.diag.message_primary):
            parts = [words, error.diag.message_detail, error.diag.message_hint]
            if isinstance(error, psycopg.errors.UndefinedTable) and _WORK_TABLE.search(words):
                parts.append(_LOST_WORK_TABLE)
            error = Exception(". ".join(filter(None, parts)))
        return super().explain(step, error)

    def create(self, name: str, select: str) -> int:
        with self._cursor() as cursor:
            rows = _execute(cursor, f"create temporary table {name} as {select}").rowcount
            _execute(cursor, f"analyze {name}")
        return rows

    def upload(self, name: str, table: pa.Table) -> None:
        with self._cursor() as cursor:
            columns = sql.SQL(", ").join(map(declaration, table.schema)).as_string(cursor)
            _execute(cursor, f"create temporary table {name} ({columns})")
            with cursor.copy(f"copy {name} from stdin".encode()) as copy:
                for batch in table.to_batches(_BATCH_ROWS):
                    for row in zip(*map(_python_values, batch.columns), strict=True):
                        copy.write_row(row)
            _execute(cursor, f"analyze {name}")

    def drop(self, name: str) -> None:
        # A transaction that the user's own statement broke allows nothing but its rollback.
        if self._connection.info.transaction_status != TransactionStatus.INERROR:
            with self._cursor() as cursor:
                _execute(cursor, f"drop table if exists pg_temp.{name}")

    def fetch(self, select: str) -> list[tuple[Any, ...]]:
        with self._cursor() as cursor:
            return _execute(cursor, select).fetchall()

    def arrow(self, select: str) -> pa.Table:
        tables = [pa.Table.from_batches([batch]) for batch in self.batches(select)]
        return pa.concat_tables(tables, promote_options="permissive")

    def batches(self, select: str) -> Generator[pa.RecordBatch, None, None]:
        """A query's rows, a part at a time, and then an empty part."""
        with self._cursor() as cursor:
            columns = self._columns(cursor, select)
            _execute(cursor, f"declare basket_sql_rows no scroll cursor for {select}")
            while _execute(cursor, f"fetch {_BATCH_ROWS} from basket_sql_rows").rowcount:
                with garbage_collection_paused():
                    batch = to_batch(cursor.fetchall(), columns)
                yield batch
            _execute(cursor, "close basket_sql_rows")
            yield to_batch([], columns)

    def describe(self, select: str) -> dict[str, Kind]:
        with self._cursor() as cursor:
            return {column.name: column.kind for column in self._columns(cursor, select)}

    def _columns(self, cursor: Cursor, select: str) -> list[Column]:
        return columns_of(_execute(cursor, f"select * from ({select}\n) as t limit 0"))

    def save(self, table: str, select: str, *, replace: bool) -> None:
        with self._cursor() as cursor:
            # A bare name is made in the first schema of the path, but dropped from any.
            [(table,)] = cursor.execute(
                "select case when cardinality(parse_ident(%(table)s)) = 1 "
                "then coalesce(quote_ident(current_schema) || '.', '') else '' end || %(table)s",
                {"table": table},
                prepare=False,
            )
            if replace:
                # The query may read the table that it replaces.
                _execute(cursor, f"create temporary table basket_sql_saved as {select}")
                _execute(cursor, f"drop table if exists {table}")
                select = "table basket_sql_saved; drop table basket_sql_saved"
            _execute(cursor, f"create table {table} as {select}")


def _execute(cursor: Cursor, statement: str) -> Cursor:
    return cursor.execute(statement.encode(cursor.connection.info.encoding), prepare=False)


def _python_values(column: pa.Array) -> list[Any]:
    values: list[Any] = column.to_pylist()
    if pa.types.is_struct(column.type):
        return [None if value is None else Jsonb(value) for value in values]
    return values


def _open(address: str) -> "psycopg.Connection[Any]":
    address = re.sub(r"(?i)^postgres(ql)?(\+\w+)?://", "postgresql://", address.strip())
    if not _is_well_formed(address):
        raise InputError(
            "The PostgreSQL address is not like postgresql://user:password@host:5432/database. "
            "Percent-encode any @, /, % or space in the password, or put it in PGPASSWORD."
        )
    try:
        return psycopg.connect(address, autocommit=True, client_encoding="utf8")
    except psycopg.Error as error:
        words = " ".join(str(error).split())
    # Not chained, since psycopg's error holds the connection, and that holds the password.
    raise EngineError(f"Cannot connect to PostgreSQL: {words}")


def _is_well_formed(address: str) -> bool:
    """libpq's errors quote a malformed address, password and all."""
    try:
        parts = conninfo_to_dict(address)
    except (psycopg.Error, UnicodeError):
        return False
    # A stray or missing @ or / moves some of the password into the host, port or database.
    host, port, database = (str(parts.get(key, "")) for key in ("host", "port", "dbname"))
    return "@" not in host + database and not port.strip("0123456789,")
