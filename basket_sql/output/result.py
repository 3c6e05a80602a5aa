"""The table that an analysis returns."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from basket_sql.sql.plan import Plan

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from basket_sql.output.plots import Chart


class Result:
    """Rows that stay in the database until they are asked for.

    `name` says which table this is ("rules"), `settings` what it was made with, and `notices` what
    the user was told on the way.
    """

    def __init__(
        self,
        plan: Plan,
        name: str,
        select: str,
        by_id: Mapping[str, str] | None = None,
        /,
        **settings: Any,
    ) -> None:
        self.name = name
        self.settings = settings
        self.notices = tuple(plan.notices)
        self._engine = plan.engine
        self._macros = plan.macros
        self._select = select
        self._by_id = by_id
        self._statements = tuple(plan.statements)
        self._tables = plan.tables_read_by(select)

    def arrow(self) -> "pa.Table":
        """The rows as an Arrow table."""
        return self._fetch(self._select)

    def df(self) -> "pd.DataFrame":
        """The rows as a pandas DataFrame."""
        from basket_sql.output.frames import rules_frame, to_frame

        if self._by_id:
            return rules_frame(self._fetch(self._by_id["rules"]), self._fetch(self._by_id["sides"]))
        return to_frame(self.arrow())

    def head(self, rows: int = 10) -> "pa.Table":
        """The first rows, as an Arrow table."""
        return self._fetch(f"select * from ({self._select}\n) as t limit {int(rows)}")

    def _fetch(self, select: str) -> "pa.Table":
        with self._engine.running(self.name):
            return self._engine.arrow(select)

    def write(self, path: str | Path) -> None:
        """Write a file, whole or not at all, in the format that its extension names."""
        from basket_sql.output.files import write_file
        from basket_sql.output.reruns import protect_file

        protect_file(self, Path(path))
        write_file(self, Path(path))

    def to_table(self, name: str, *, replace: bool = False) -> None:
        """Store the rows in the database. An existing table stays unless `replace` is set."""
        from basket_sql.output.reruns import is_earlier_table
        from basket_sql.sources.inputs import inputs_of
        from basket_sql.sql.user_sql import table_name, tables_in

        table = table_name(name, self._engine.dialect)
        for parts in tables_in(f"select * from {table}", self._engine.dialect) if replace else ():
            inputs_of(self._engine).protect_table(parts, partial(is_earlier_table, self, table))
        with self._engine.running(f"write {name}"):
            self._engine.save(table, self._select, replace=replace)

    def plot(self, kind: str | None = None, **options: Any) -> "Chart":
        """A chart of the rows, as a matplotlib figure. docs/reports.md lists the kinds."""
        from basket_sql.output.plots import plot

        return plot(self, kind, **options)

    @property
    def sql(self) -> str:
        """The statements that made this result, as a script."""
        return self._script()

    def _script(self, **options: Any) -> str:
        from basket_sql.sql.script import script

        return script(self._statements, self._select, self._engine.dialect, self._macros, **options)

    def __len__(self) -> int:
        with self._engine.running(self.name):
            return int(self._engine.fetch(f"select count(*) from ({self._select}\n) as t")[0][0])

    def __repr__(self) -> str:
        from basket_sql.output.display import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from basket_sql.output.display import as_html

        return as_html(self)
