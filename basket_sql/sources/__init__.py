"""The one way in for every file, frame, table and query."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from basket_sql.engines import Kind
from basket_sql.errors import InputError, unknown
from basket_sql.options import Options
from basket_sql.plan import Plan


class Source:
    """A table of the user's, opened but not yet read."""

    def __init__(self, plan: Plan, relation: str) -> None:
        self._plan = plan
        self._relation = relation
        with plan.engine.running("open the source"):
            self.columns: dict[str, Kind] = plan.engine.describe(f"select * from {relation} as t")

    def column(self, name: str) -> str:
        """The source's own spelling of a column's name."""
        alike = [column for column in self.columns if column.casefold() == name.casefold()]
        if name in alike:
            return name
        if len(alike) == 1:
            return alike[0]
        raise unknown("column", name, self.columns)

    def kinds(self, columns: Iterable[str]) -> dict[str, Kind]:
        """What these columns hold. A text file's columns are judged by their values."""
        return {column: self.columns[column] for column in columns}

    def read(self, columns: Mapping[str, Kind | None], where: str | None = None) -> str:
        """A relation of these columns, under their own names, to follow `from`, before an alias.

        A kind turns text into numbers or times, or refuses. None keeps a column as it is stored,
        which in a text file is text: use it for ids.
        """
        names = ", ".join(map(self._plan.macros._quote, columns))
        condition = f" where {where}" if where else ""
        return f"(select {names} from {self._relation} as source{condition})"


def open_source(plan: Plan, source: Any, options: Options) -> Source:
    """Open a path or glob, a frame, a stream or, on a connection, a table name or SELECT."""
    if not isinstance(source, str | Path):
        import pyarrow as pa

        return Source(plan, plan.upload("source", pa.table(source)))
    if Path(source).is_file():
        return Source(plan, plan.macros._literal(str(source)))
    if options.get("con") is None:
        raise InputError(f"There is no file {str(source)!r}.")
    return Source(plan, f"({source})" if " " in str(source) else str(source))
