"""A result's rows in the database. Files, charts and printed tables are all made from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from basket_sql.core.errors import InputError
from basket_sql.engines import Engine
from basket_sql.sources.inputs import inputs_of
from basket_sql.sql.macros import Macros
from basket_sql.sql.plan import Plan, Step, WorkTable

if TYPE_CHECKING:
    import pyarrow as pa

Row = dict[str, Any]


@dataclass(frozen=True)
class Origin:
    """The SELECT that gives a result's rows, where it runs, and the steps before it."""

    engine: Engine
    macros: Macros
    select: str
    steps: Sequence[Step]
    # Held so that they are not dropped while the result lives.
    tables: Sequence[WorkTable]

    def script(self, most_literal_rows: int = 5_000) -> str:
        from basket_sql.sql.script import script

        dialect = self.engine.dialect
        zone = self.engine.timezone if inputs_of(self.engine).has_users_sql else None
        return script(self.steps, self.select, dialect, self.macros, zone, None, most_literal_rows)


class Rows:
    """Rows that stay in the database until they are asked for."""

    def __init__(
        self,
        plan: Plan,
        name: str,
        select: str,
        by_id: Mapping[str, str] | None = None,
        /,
        **settings: Any,
    ) -> None:
        self._by_id = by_id
        self.name = name
        self.settings = settings
        self.notices = tuple(plan.notices)
        self.origin = Origin(
            plan.engine, plan.macros, select, tuple(plan.statements), plan.tables_read_by(select)
        )

    def arrow(self, *, sep: str | None = None) -> "pa.Table":
        """The rows as an Arrow table.

        With `sep`, such as ", ", each list becomes text with that separator between its items, so
        that the sides of rules can be grouped by, merged on and compared.
        """
        table = self._fetch(self.origin.select)
        return table if sep is None else _with_lists_joined(table, sep)

    def head(self, rows: int = 10) -> "pa.Table":
        """The first rows, as an Arrow table."""
        return self._fetch(f"select * from ({self.origin.select}\n) as t limit {int(rows)}")

    def __len__(self) -> int:
        engine, select = self.origin.engine, self.origin.select
        with engine.running(self.name):
            return int(engine.fetch(f"select count(*) from ({select}\n) as t")[0][0])

    def _fetch(self, select: str) -> "pa.Table":
        with self.origin.engine.running(self.name):
            return self.origin.engine.arrow(select)


def _with_lists_joined(table: "pa.Table", sep: str) -> "pa.Table":
    """Refuses a separator that would give two different lists of a column the same text."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if not isinstance(sep, str):
        raise InputError(f"sep is the text to put between items, such as ', ', not {sep!r}.")
    for place, field in enumerate(table.schema):
        if pa.types.is_list(field.type):
            lists = table[place].cast(pa.list_(pa.string()))
            joined = pc.binary_join(lists, sep)
            if pc.count_distinct(joined) != pc.count_distinct(pc.binary_join(lists, "\0")):
                raise InputError(
                    f"With sep={sep!r}, different values of {field.name!r} would become the same "
                    "text. Choose a separator that no item holds, such as ' | '."
                )
            table = table.set_column(place, field.name, joined)
    return table


def all_rows(result: Rows) -> list[Row]:
    return list(result.arrow().to_pylist())


def rows_of(result: Rows, macro: str, *arguments: Any) -> list[Row]:
    """The few rows that a macro picks from the result, however large that is."""
    select = getattr(result.origin.macros, macro)(f"({result.origin.select})", *arguments)
    return list(result._fetch(select).to_pylist())
