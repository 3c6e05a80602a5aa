"""Sources whose needed columns are copied before they are read."""

from collections.abc import Iterable, Mapping

from basket_sql.sources.source import Source


class CopiedSource(Source):
    """A source that is slow to scan or out of the engine's reach. Needed columns are copied."""

    _copied: frozenset[str] = frozenset()
    _expected: frozenset[str] = frozenset()
    _copy_name = ""

    def expect(self, columns: Iterable[str]) -> None:
        self._expected = frozenset(columns)

    def _rows(self, columns: list[str]) -> str:
        if not self._copy_name or not self._copied.issuperset(columns):
            self._copied |= self._expected | {*(columns or list(self.columns)[:1])}
            self._copy_name = self._copy([name for name in self.columns if name in self._copied])
        return self._copy_name

    def release(self) -> None:
        super().release()
        self._plan.release([self._copy_name])

    def _copy(self, columns: list[str]) -> str:
        return self._plan.step("source", self._select(columns))

    def _select(self, columns: list[str]) -> str:
        names = ", ".join(map(self._plan.macros._quote, columns))
        return f"select {names} from {self._relation} as source"


class FilteredAtHome(CopiedSource):
    """A copied source whose own database applies `where`, which may name its other tables."""

    _filtered_copies: Mapping[str, tuple[set[str], str]] = {}

    def fill_order_fields(self, keys: list[str], fields: list[str]) -> None:
        fill = self._plan.macros._with_order_fields
        self._relation = fill(self._relation, list(self.columns), keys, fields)
        self._copy_name = ""

    def _filtered(self, columns: list[str], where: str) -> str:
        copied, name = self._filtered_copies.get(where, (set(), ""))
        if not copied.issuperset(columns):
            name = self._copy_filtered(columns, where)
            self._filtered_copies = {**self._filtered_copies, where: (set(columns), name)}
        return name

    def _copy_filtered(self, columns: list[str], where: str) -> str:
        raise NotImplementedError
