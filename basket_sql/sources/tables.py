"""Tables and SELECTs in the user's database."""

import re
from collections.abc import Mapping
from contextlib import closing
from functools import partial

from basket_sql.core.errors import EngineError, InputError
from basket_sql.engines.duckdb_borrowed import BorrowedDuckDB
from basket_sql.engines.duckdb_file import DuckDBFile
from basket_sql.engines.replica import Replica
from basket_sql.options.sources import Options
from basket_sql.sources.inputs import inputs_of
from basket_sql.sources.source import CopiedSource, Source
from basket_sql.sql import user_sql
from basket_sql.sql.plan import Plan

_MOST_DIGITS = 38


def open_table(plan: Plan, source: str, options: Options, *, is_query: bool) -> Source:
    engine = plan.engine
    dialect = "postgres" if isinstance(engine, Replica) else engine.dialect
    relation = (user_sql.subquery if is_query else user_sql.table_name)(source, dialect)
    select = f"select * from {relation} as source"
    tables = user_sql.tables_in(select, dialect)
    inputs = inputs_of(engine)
    inputs.add_sql(select, dialect, engine.views)
    inputs.may_hide_tables = True
    inputs.has_users_sql |= is_query
    inputs.may_hide_files |= engine.may_read_files(None if is_query else tables[0][-1])
    try:
        if isinstance(engine, Replica):
            return _OnReplica(plan, engine, relation, options)
        if isinstance(engine, DuckDBFile):
            return _InFile(plan, engine, relation, options)
        if isinstance(engine, BorrowedDuckDB) and (is_query or not engine.shares(tables[0][-1])):
            return _InTheirSession(plan, engine, relation, options)
        # A query may be slow, or give other rows each time, so it runs once.
        return (CopiedSource if is_query else Source)(plan, relation, options)
    except EngineError as error:
        reason = re.split(r"\n+LINE \d", str(error.__cause__))[0].replace("\n", " ")
        what = "The query" if is_query else f"The table {source!r}"
        raise InputError(f"{what} cannot be read. {reason}") from None


class _FilteredAtHome(CopiedSource):
    """A copied source whose own database applies `where`, which may name its other tables."""

    _filtered_copies: Mapping[str, tuple[set[str], str]] = {}

    def fill_order_fields(self, keys: list[str], fields: list[str]) -> None:
        fill = self._plan.macros._with_order_fields
        self._relation = fill(self._relation, list(self.columns), keys, fields)
        self._copy_name = ""

    def _filtered(self, columns: list[str], where: str) -> str:
        copied, name = self._filtered_copies.get(where, (set(), ""))
        if not copied.issuperset(columns):
            name = self._copy(columns, where)
            self._filtered_copies = {**self._filtered_copies, where: (set(columns), name)}
        return name

    def _copy(self, columns: list[str], where: str = "") -> str:
        raise NotImplementedError


class _InFile(_FilteredAtHome):
    """In a database file, which is held only while columns are copied."""

    def __init__(self, plan: Plan, engine: DuckDBFile, relation: str, options: Options) -> None:
        self._attached = engine.attached
        with self._attached():
            super().__init__(plan, relation, options)

    def _copy(self, columns: list[str], where: str = "") -> str:
        select = self._select(columns)
        with self._attached():
            if where:
                select += f" where {user_sql.condition(where, 'duckdb')}"
                self._check_filter(select)
            return self._plan.step("source", select)

    def _count(self, columns: list[str], condition: str) -> int:
        select = f"select count(*) from {self._relation} as source where {condition}"
        with self._attached():
            return int(self._plan.fetch(select)[0][0])


class _OnReplica(_FilteredAtHome):
    """On a read replica, which filters the rows and streams the needed columns into DuckDB."""

    def __init__(self, plan: Plan, engine: Replica, relation: str, options: Options) -> None:
        self._engine, self._remote = engine, engine.remote
        with self._remote.running("open the source"):
            columns = self._remote.describe(f"select * from {relation} as source")
        super().__init__(plan, relation, options, columns)
        plan.notice(
            "The server allows no temporary tables, so the needed columns are streamed into "
            "DuckDB and the work runs on this machine."
        )

    def _copy(self, columns: list[str], where: str = "") -> str:
        select = f"{self._select(columns)} where {user_sql.condition(where or 'true', 'postgres')}"

        def store(table: str) -> int:
            with self._remote.running("read the source"):
                rows = f"({self._remote.in_plain_types(select)}) as source"
                fields = ", ".join(self._field(column, rows) for column in columns)
                with closing(self._remote.batches(f"select {fields} from {rows}")) as batches:
                    stored = self._engine.store_stream(table, next(batches))
                    return stored + sum(self._engine.append(table, batch) for batch in batches)

        return self._plan.add("source", None, store)

    def _field(self, column: str, rows: str) -> str:
        """A stream needs one precision for a numeric column, which its type may not state."""
        name: str = self._plan.macros._quote(column)
        if self.columns[column] != "decimal":
            return name
        [(decimals, digits)] = self._remote.fetch(
            f"select max(scale({name})), max(length(trunc(abs({name}))::text)) from {rows}"
        )
        scale = max(0, min(decimals or 0, _MOST_DIGITS - (digits or 0)))
        return f"cast({name} as numeric({_MOST_DIGITS}, {scale})) as {name}"

    def _count(self, columns: list[str], condition: str) -> int:
        select = f"select count(*) from {self._relation} as source where {condition}"
        with self._remote.running("count rows"):
            return int(self._remote.fetch(select)[0][0])


class _InTheirSession(CopiedSource):
    """Seen only by the user's own session: a temporary table, a frame or uncommitted rows."""

    def __init__(self, plan: Plan, engine: BorrowedDuckDB, relation: str, options: Options) -> None:
        self._engine = engine
        with engine.running("open the source"), engine.theirs() as connection:
            columns = engine.columns_of(connection.sql(f"select * from {relation} as source"))
        super().__init__(plan, relation, options, columns)

    def _copy(self, columns: list[str]) -> str:
        select = self._select(columns)
        return self._plan.add("source", select, partial(self._engine.store_theirs, select=select))
