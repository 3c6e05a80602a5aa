"""Choose the engine that a `con=` argument stands for."""

from typing import Any

from basket_sql.engines.base import Engine, Kind
from basket_sql.engines.duckdb import DuckDB

__all__ = ["Engine", "Kind", "connect"]


def connect(con: Any, memory_limit: str | None, threads: int | None) -> Engine:
    return DuckDB(con, memory_limit, threads)
