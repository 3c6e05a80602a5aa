"""What basket_sql needs of a database."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal

from basket_sql.errors import EngineError, InputError

if TYPE_CHECKING:
    import pyarrow as pa

Kind = Literal[
    "text", "integer", "decimal", "float", "boolean", "date", "timestamp", "list", "struct", "other"
]
NUMBERS: frozenset[Kind] = frozenset({"integer", "decimal", "float"})
TIMES: frozenset[Kind] = frozenset({"date", "timestamp"})


def table_exists(step: str) -> InputError:
    return InputError(f"Cannot {step}: it exists already. Set replace=True to write over it.")


class Engine(ABC):
    """One session on a database. It ends when nothing refers to it.

    Callers wrap each use in `running`; the other methods may then raise the driver's own errors.
    """

    dialect: str
    driver_errors: tuple[type[Exception], ...]

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._unwanted: list[str] = []

    @contextmanager
    def running(self, step: str) -> Iterator[None]:
        """Run one thing at a time, and report the driver's errors under the step's name."""
        try:
            with self._lock:
                yield
        except self.driver_errors as error:
            raise self.explain(step, error) from error
        finally:
            self._drop_unwanted()

    def explain(self, step: str, error: Exception) -> Exception:
        """The error that users see for one of the driver's."""
        return EngineError(f"The step {step!r} failed in {self.dialect}: {error}")

    def discard(self, name: str) -> None:
        """Drop a work table once no statement is running; safe to call from a finalizer."""
        self._unwanted.append(name)
        self._drop_unwanted()

    def _drop_unwanted(self) -> None:
        if not self._unwanted or not self._lock.acquire(blocking=False):
            return
        try:
            while self._unwanted:
                # A session that has ended took its temporary tables with it.
                with suppress(*self.driver_errors):
                    self.drop(self._unwanted.pop())
        finally:
            self._lock.release()

    @abstractmethod
    def create(self, name: str, select: str) -> int:
        """Store a query's rows as a temporary table, and return their number."""

    @abstractmethod
    def upload(self, name: str, table: "pa.Table") -> None:
        """Store rows from Python as a temporary table."""

    @abstractmethod
    def drop(self, name: str) -> None:
        """Remove a temporary table, if it exists."""

    @abstractmethod
    def fetch(self, select: str) -> list[tuple[Any, ...]]:
        """The rows of a small query."""

    @abstractmethod
    def arrow(self, select: str) -> "pa.Table":
        """The rows of a query, in its order."""

    @abstractmethod
    def describe(self, select: str) -> dict[str, Kind]:
        """A query's columns, without running it."""

    @abstractmethod
    def save(self, table: str, select: str, *, replace: bool) -> None:
        """Store a query's rows for good, whole or not at all. `table` is quoted SQL."""
