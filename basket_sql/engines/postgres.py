"""PostgreSQL, through psycopg."""

import re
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

from basket_sql.core.errors import EngineError, InputError
from basket_sql.engines.base import Engine, Kind, quoted, table_exists
from basket_sql.engines.postgres_types import (
    Column,
    columns_of,
    declared_types,
    plain_field,
    to_batch,
    type_name,
)

Cursor = psycopg.Cursor[tuple[Any, ...]]

_BATCH_ROWS = 50_000
# How values are written as text, for psycopg to parse and for casts to agree between sessions.
_TEXT_FORMS = {"DateStyle": "ISO", "IntervalStyle": "postgres", "extra_float_digits": "1"}
_WORK_TABLE = re.compile(r"_[0-9a-f]{8}\b")
_LOST_WORK_TABLE = (
    "A work table goes with a rollback, or when a pooler changes the session. "
    "Start the analysis again, after a commit or on a direct connection."
)


class Postgres(Engine):
    """Each statement is a transaction or, inside one of the user's, a savepoint."""

    dialect = "postgres"
    driver_errors = (psycopg.Error,)

    def __init__(self, con: "psycopg.Connection[Any] | str", timezone: str | None = None) -> None:
        if isinstance(con, str):
            con = _open(con)
            super().__init__(timezone)
            self._at_end(con.close)
        elif isinstance(con, psycopg.Connection):
            super().__init__(timezone, con)
        else:
            raise InputError("con must be a psycopg.Connection, not a cursor or an async one.")
        self._connection = con
        self._settings = _TEXT_FORMS | {"TimeZone": self.timezone}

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
            if is_ours:
                _execute(cursor, self.tuning + _setting_locally(self._settings))
                yield cursor
                return
            # In a transaction of the user's, settings outlast a savepoint that ends well.
            current = ", ".join(f"current_setting('{name}')" for name in self._settings)
            [theirs] = _execute(cursor, f"select {current}; {_setting_locally(self._settings)}")
            yield cursor
            _execute(cursor, _setting_locally(dict(zip(self._settings, theirs, strict=True))))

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

    def upload(self, name: str, table: pa.Table) -> int:
        columns = ", ".join(f"{quoted(each.name)} {type_name(each.type)}" for each in table.schema)
        with self._cursor() as cursor:
            _execute(cursor, f"create temporary table {name} ({columns})")
            with cursor.copy(f"copy {name} from stdin".encode()) as copy:
                for batch in table.to_batches(_BATCH_ROWS):
                    for row in zip(*map(_python_values, batch.columns), strict=True):
                        copy.write_row(row)
            _execute(cursor, f"analyze {name}")
        return len(table)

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
                yield to_batch(cursor.fetchall(), columns)
            _execute(cursor, "close basket_sql_rows")
            yield to_batch([], columns)

    def describe(self, select: str) -> dict[str, Kind]:
        with self._cursor() as cursor:
            return {column.name: column.kind for column in self._columns(cursor, select)}

    def in_plain_types(self, select: str) -> str:
        """The query with money as numbers, char(n) without padding and a numeric NaN as null."""
        with self._cursor() as cursor:
            columns = self._columns(cursor, select)
        if not any(column.plain_form for column in columns):
            return select
        return f"select {', '.join(map(plain_field, columns))} from ({select}\n) as typed"

    def _columns(self, cursor: Cursor, select: str) -> list[Column]:
        _execute(cursor, f"select * from ({select}\n) as t limit 0")
        return columns_of(cursor, self.timezone)

    def views(self, names: list[str]) -> list[str]:
        with self.running("open the source"), self._cursor() as cursor:
            select = "select definition from pg_views where lower(viewname) = any(%s)"
            return [each for (each,) in cursor.execute(select, [names], prepare=False) if each]

    def may_read_files(self, table: str | None) -> bool:
        return False

    def stored_columns(self, table: str) -> dict[str, Kind] | None:
        with self._cursor() as cursor:
            table = _qualified(cursor, table)
            if not declared_types(cursor, table):
                return None
            return {each.name: each.kind for each in self._columns(cursor, f"table {table}")}

    def save(self, table: str, select: str, *, replace: bool) -> None:
        with self._cursor() as cursor:
            table = _qualified(cursor, table)
            if replace and declared_types(cursor, table):
                _execute(cursor, f"create temporary table basket_sql_saved as {select}")
                _refill(cursor, table, "pg_temp.basket_sql_saved")
                _execute(cursor, "drop table pg_temp.basket_sql_saved")
            else:
                _execute(cursor, f"create table {table} as {select}")


def _qualified(cursor: Cursor, table: str) -> str:
    """A bare name is made in the first schema of the path, but found in any."""
    [(name,)] = cursor.execute(
        "select case when cardinality(parse_ident(%(table)s)) = 1 "
        "then coalesce(quote_ident(current_schema) || '.', '') else '' end || %(table)s",
        {"table": table},
        prepare=False,
    )
    return str(name)


def _refill(cursor: Cursor, table: str, rows: str) -> None:
    """Give a table other rows and columns. It keeps its owner, grants, policies and indexes."""
    _execute(cursor, f"truncate {table}")
    old, new = declared_types(cursor, table), declared_types(cursor, rows)
    changes = [f"drop column {name}" for name in old if name not in new]
    for name, declared in new.items():
        if name not in old:
            changes.append(f"add column {name} {declared}")
        elif old[name] != declared:
            changes.append(f"alter column {name} type {declared} using null")
    statements = [f"alter table {table} {', '.join(changes)}"] if changes else []
    statements.append(f"insert into {table} ({', '.join(new)}) table {rows}")
    _execute(cursor, "; ".join(statements))


def _setting_locally(settings: dict[str, str]) -> str:
    call = sql.SQL("set_config({}, {}, true)")
    return "select " + ", ".join(call.format(*each).as_string() for each in settings.items())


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
