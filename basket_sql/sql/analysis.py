"""What the analyses share: an engine, a snapshot of the input, and closing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from basket_sql.core.errors import InputError
from basket_sql.engines import connect
from basket_sql.options.sources import Options
from basket_sql.sql.macros import load_macros
from basket_sql.sql.plan import Plan


def new_plan(options: Options) -> Plan:
    """An empty plan, on a new session."""
    engine = connect(options.con, options.memory_limit, options.threads, options.timezone)
    macros = load_macros(engine.dialect, options.macros)
    engine.tuning = "".join(macros._dialect("tuning", True, False))
    return Plan(engine, macros)


class Analysis:
    """Keeps its prepared input between calls, until `close()` or the end of a `with` block."""

    _snapshot: Plan | None = None

    @contextmanager
    def _preparing(self, options: Options) -> Iterator[Plan]:
        """Connect. The steps added to this plan are kept for every later call."""
        with new_plan(options) as plan:
            yield plan
            self._snapshot = plan.branch()

    def _plan(self) -> Plan:
        """A plan for one call, to use in a `with` block."""
        if self._snapshot is None:
            raise InputError(f"This {type(self).__name__} is closed. Make a new one.")
        return self._snapshot.branch()

    def close(self) -> None:
        """Release the snapshot. Results already made stay usable."""
        self._snapshot = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
