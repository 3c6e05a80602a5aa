"""The table that an analysis returns."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from basket_sql.output.rows import Rows
from basket_sql.sql.plan import Plan

if TYPE_CHECKING:
    import pandas as pd

    from basket_sql.output.plots import Chart


class Result(Rows):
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
        super().__init__(plan, name, select, settings)
        self._by_id = by_id

    def df(self) -> "pd.DataFrame":
        """The rows as a pandas DataFrame."""
        from basket_sql.output.frames import rules_frame, to_frame

        if self._by_id:
            return rules_frame(self._fetch(self._by_id["rules"]), self._fetch(self._by_id["sides"]))
        return to_frame(self.arrow())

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

        table = table_name(name, self.origin.engine.dialect)
        for parts in (
            tables_in(f"select * from {table}", self.origin.engine.dialect) if replace else ()
        ):
            inputs_of(self.origin.engine).protect_table(
                parts, partial(is_earlier_table, self, table)
            )
        with self.origin.engine.running(f"write {name}"):
            self.origin.engine.save(table, self.origin.select, replace=replace)

    def plot(self, kind: str | None = None, **options: Any) -> "Chart":
        """A chart of the rows, as a matplotlib figure. docs/reports.md lists the kinds."""
        from basket_sql.output.plots import plot

        return plot(self, kind, **options)

    @property
    def sql(self) -> str:
        """The statements that made this result, as a script."""
        return self.origin.script()

    def __repr__(self) -> str:
        from basket_sql.output.display import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from basket_sql.output.display import as_html

        return as_html(self)
