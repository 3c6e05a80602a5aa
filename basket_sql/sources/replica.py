"""Tables and SELECTs on a read replica, streamed into DuckDB."""

from contextlib import closing

from basket_sql.engines.replica import Replica
from basket_sql.options.sources import Options
from basket_sql.sources.copied import FilteredAtHome
from basket_sql.sql import user_sql
from basket_sql.sql.plan import Plan

_MOST_DIGITS = 38


class OnReplica(FilteredAtHome):
    """The server filters the rows and sends the needed columns."""

    def __init__(self, plan: Plan, engine: Replica, relation: str, options: Options) -> None:
        self._engine, self._remote = engine, engine.remote
        with self._remote.running("open the source"):
            columns = self._remote.describe(f"select * from {relation} as source")
        super().__init__(plan, relation, options, columns)
        plan.notice(
            "The server allows no temporary tables, so the needed columns are streamed into "
            "DuckDB and the work runs on this machine."
        )

    def _copy_filtered(self, columns: list[str], where: str) -> str:
        return self._copy(columns, user_sql.condition(where, "postgres"))

    def _copy(self, columns: list[str], condition: str = "true") -> str:
        names = ", ".join(map(self._plan.macros._quote, columns))
        select = f"select {names} from {self._relation} as source where {condition}"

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
