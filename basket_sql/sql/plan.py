"""Run an analysis's named SELECTs as temporary tables."""

import secrets
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from basket_sql.core import messages
from basket_sql.core.errors import BasketSQLError
from basket_sql.engines import Engine, Kind
from basket_sql.sql.macros import Macros

if TYPE_CHECKING:
    import pyarrow as pa


class Step(NamedTuple):
    """What a script needs of a work table. One that has not run has no engine."""

    table: str
    # Its SELECT, its literal rows, or None for rows that a script leaves out.
    source: "str | pa.Table | None"
    engine: Engine | None = None
    rows: int = 0


class WorkTable:
    """A temporary table that lives as long as a plan or result refers to it."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.name = f"{name}_{secrets.token_hex(4)}"
        self.rows = 0
        self.drop = weakref.finalize(self, engine.discard, self.name)


class Plan:
    """The steps run so far. Macros reach its methods through `_step`, `_fetch` and the like.

    As a context manager, it lets go of its tables at the end, and drops them on an error.
    """

    def __init__(self, engine: Engine, macros: Macros) -> None:
        self.engine = engine
        self.macros = macros
        self.statements: list[Step] = []
        self.notices: list[str] = []
        self._tables: dict[str, WorkTable] = {}
        self._inherited: set[str] = set()

    def branch(self) -> "Plan":
        """A plan that goes on from this one's steps, and leaves them as they are."""
        plan = Plan(self.engine, self.macros)
        plan.statements = [*self.statements]
        plan.notices = [*self.notices]
        plan._tables = {**self._tables}
        plan._inherited = set(self._tables)
        return plan

    def step(self, name: str, select: str) -> str:
        """Store a query's rows, and return the name by which later steps read them."""
        return self.add(name, select, lambda table: self.engine.create(table, select))

    def upload(self, name: str, rows: "pa.Table", *, in_script: bool = False) -> str:
        """Store rows from Python. With `in_script`, `Result.sql` spells them out."""
        source = rows if in_script else None
        return self.add(name, source, lambda table: self.engine.upload(table, rows))

    def add(self, name: str, select: "str | pa.Table | None", store: Callable[[str], int]) -> str:
        messages.progress.debug(name.replace("_", " "))
        table = WorkTable(self.engine, name)
        self._tables[table.name] = table
        with self.engine.running(name):
            table.rows = store(table.name)
        self.statements.append(Step(table.name, select, self.engine, table.rows))
        return table.name

    def restate(self, table: str, select: str) -> None:
        """Give scripts a shorter SELECT for a step, without the columns that only checks read."""
        self.statements = [
            step._replace(source=select) if step.table == table else step
            for step in self.statements
        ]

    def row_count(self, relation: str) -> int:
        return self._tables[relation].rows

    def fetch(self, select: str) -> list[tuple[Any, ...]]:
        with self.engine.running("look at the data"):
            return self.engine.fetch(select)

    def describe(self, select: str) -> dict[str, Kind]:
        with self.engine.running("open the source"):
            return self.engine.describe(select)

    def arrow(self, select: str) -> "pa.Table":
        with self.engine.running("fetch rows"):
            return self.engine.arrow(select)

    def release(self, relations: Iterable[str]) -> None:
        """No later step reads these relations."""
        for relation in relations:
            self._tables.pop(relation, None)

    def tables_read_by(self, select: str) -> list[WorkTable]:
        return [table for name, table in self._tables.items() if name in select]

    def notice(self, text: str) -> None:
        """Tell the user of a choice made for them, or of something odd in their data."""
        if text not in self.notices:
            self.notices.append(text)
            messages.notices.warning(text)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type:
            # A traceback would keep the tables alive.
            for name in self._tables.keys() - self._inherited:
                self._tables.pop(name).drop()
            # A search that stopped part-way has not put this back.
            with suppress(BasketSQLError):
                self.macros._dialect("keep_row_order", self, True)
        self._tables.clear()
