"""Checks that stop a result's script on data other than that which its steps were fitted to."""

from collections.abc import Sequence

from basket_sql.engines import Engine
from basket_sql.sql.macros import Macros
from basket_sql.sql.plan import Step


def same_data_checks(steps: Sequence[Step], select: str, macros: Macros) -> dict[str, str]:
    """For some steps, by table, a SELECT that fails unless the steps so far are as they were.

    Every step's rows were counted as it ran. Only the steps that the result reads are sure to exist
    still, so those get a checksum too. It is taken now, and costs the analysis nothing.
    """
    checks: dict[str, str] = {}
    counts: dict[str, int] = {}
    queries = [step for step in steps if isinstance(step.source, str)]
    for step in queries:
        if step.engine is None:
            continue
        counts[step.table] = step.rows
        is_read = step.table in select
        if is_read or step is queries[-1]:
            checksum = _checksum(step.engine, step.table, macros) if is_read else None
            checks[step.table] = macros._same_data(counts, checksum)
            counts = {}
    return checks


def _checksum(engine: Engine, table: str, macros: Macros) -> tuple[str, int]:
    """The query for a table's checksum, and its answer."""
    with engine.running("take a checksum"):
        query = macros._checksum(table, engine.describe(f"select * from {table}"))
        return query, int(engine.fetch(query)[0][0])
