"""DuckDB: embedded, in a database file, or behind the user's connection."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from basket_sql.engines.base import Engine, Kind

if TYPE_CHECKING:
    import pyarrow as pa

_TYPES_OF_KIND: dict[Kind, str] = {
    "text": "varchar enum",
    "integer": "tinyint smallint integer bigint hugeint "
    "utinyint usmallint uinteger ubigint uhugeint",
    "decimal": "decimal",
    "float": "float double",
    "boolean": "boolean",
    "date": "date",
    "timestamp": "timestamp timestamp_s timestamp_ms timestamp_ns",
    "list": "list array",
    "struct": "struct",
}
_KIND_OF_TYPE = {name: kind for kind, names in _TYPES_OF_KIND.items() for name in names.split()}


class DuckDB(Engine):
    dialect = "duckdb"
    driver_errors = (duckdb.Error,)

    def __init__(
        self,
        con: duckdb.DuckDBPyConnection | str | Path | None,
        memory_limit: str | None,
        threads: int | None,
    ) -> None:
        super().__init__()
        with self.running("connect"):
            if isinstance(con, duckdb.DuckDBPyConnection):
                # A cursor has its own settings, transaction and temporary tables.
                self.session = con.cursor()
                return
            self._spill = tempfile.TemporaryDirectory(prefix="basket_sql_")
            settings = {
                "temp_directory": self._spill.name,
                "memory_limit": memory_limit,
                "threads": threads,
            }
            self.session = duckdb.connect(
                con or ":memory:",
                config={name: value for name, value in settings.items() if value is not None},
            )

    def create(self, name: str, select: str) -> int:
        return int(self.fetch(f"create temporary table {name} as {select}")[0][0])

    def upload(self, name: str, table: "pa.Table") -> None:
        self.session.register("uploaded_rows", table)
        try:
            self.create(name, "from uploaded_rows")
        finally:
            self.session.unregister("uploaded_rows")

    def drop(self, name: str) -> None:
        self.fetch(f"drop table if exists temp.main.{name}")

    def fetch(self, select: str) -> list[tuple[Any, ...]]:
        return self.session.execute(select).fetchall()

    def arrow(self, select: str) -> "pa.Table":
        return self.session.sql(select).to_arrow_table()

    def describe(self, select: str) -> dict[str, Kind]:
        relation = self.session.sql(select)
        return {
            name: _KIND_OF_TYPE.get(column_type.id.split()[0], "other")
            for name, column_type in zip(relation.columns, relation.types, strict=True)
        }

    def save(self, table: str, select: str, *, replace: bool) -> None:
        self.fetch(f"create {'or replace ' if replace else ''}table {table} as {select}")
