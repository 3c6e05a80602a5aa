"""Sources whose needed columns are copied before they are read."""

from basket_sql.sources.source import Source


class CopiedSource(Source):
    """A source that is slow to scan or out of the engine's reach. Needed columns are copied."""

    _copied: frozenset[str] = frozenset()
    _copy_name = ""

    def _rows(self, columns: list[str]) -> str:
        if not self._copy_name or not self._copied.issuperset(columns):
            self._copied |= {*self.expected, *(columns or list(self.columns)[:1])}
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
