"""A PostgreSQL server that allows no temporary tables, with DuckDB doing the work."""

from typing import TYPE_CHECKING

from basket_sql.core.errors import InputError
from basket_sql.engines.duckdb import DuckDB

if TYPE_CHECKING:
    import pyarrow as pa

    from basket_sql.engines.postgres import Postgres


class Replica(DuckDB):
    """Embedded, with tables and SELECTs read from `remote`."""

    def __init__(self, remote: "Postgres", memory_limit: str | None, threads: int | None) -> None:
        super().__init__(memory_limit, threads, remote.timezone)
        self.remote = remote

    def may_read_files(self, table: str | None) -> bool:
        return False

    def append(self, name: str, rows: "pa.RecordBatch") -> int:
        """Add rows to a temporary table, and return their number."""
        self.session.from_arrow(rows.__arrow_c_stream__()).insert_into(name)
        return len(rows)

    def save(self, table: str, select: str, *, replace: bool) -> None:
        raise InputError(
            f"The server allows no temporary tables, so the work ran in DuckDB and {table} cannot "
            "be stored there. Write a file, or connect to the primary with the TEMPORARY privilege."
        )
