"""The tables and views in a DuckDB database of the user's."""

import threading
from abc import abstractmethod
from typing import Any

import duckdb

from basket_sql.core.errors import InputError
from basket_sql.engines.base import Kind, literal, table_exists
from basket_sql.engines.duckdb import DuckDB, column_kinds

# Our threads take turns on what they may share: a user's connection or a database file.
SHARED_USE = threading.RLock()


class DuckDBDatabase(DuckDB):
    """What a database file and a borrowed connection have in common."""

    @abstractmethod
    def _from_catalog(self, select: str) -> list[Any]:
        """The values of a one-column query about the user's database."""

    def views(self, names: list[str]) -> list[str]:
        return self._from_catalog(
            "select sql from duckdb_views() where not internal and sql <> '' "
            f"and lower(view_name) in ({', '.join(map(literal, names))})"
        )

    def may_read_files(self, table: str | None) -> bool:
        if table is None:
            return True
        are_tables = self._from_catalog(
            "select is_table from (select true as is_table, table_name from duckdb_tables() "
            "union all select false, view_name from duckdb_views()) "
            f"where lower(table_name) = {literal(table)}"
        )
        return not are_tables or not all(are_tables)

    def stored_columns(self, table: str) -> dict[str, Kind] | None:
        try:
            return column_kinds(self.session.sql(f"from {table}"))
        except (duckdb.CatalogException, duckdb.BinderException):
            return None

    def save(self, table: str, select: str, *, replace: bool) -> None:
        try:
            self.fetch(f"create {'or replace ' if replace else ''}table {table} as {select}")
        except duckdb.Error as error:
            if "already exists" in str(error) and not replace:
                raise table_exists(f"write {table}") from None
            if "read-only mode" in str(error):
                raise InputError(
                    f"The database is read-only, so {table} cannot be stored. Open it for writing, "
                    "or write a file."
                ) from None
            raise
