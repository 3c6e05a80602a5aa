"""A check that stops a result's script on data other than that which its steps were fitted to."""

from collections.abc import Sequence

from basket_sql.sql.macros import Macros
from basket_sql.sql.plan import Step


def same_data_check(steps: Sequence[Step], select: str, macros: Macros) -> str | None:
    """A SELECT that fails unless the steps are as they were, or None if they never ran.

    Every step's rows were counted as it ran. Only the steps that the result reads are sure to exist
    still, so those get a checksum too. It is taken now, and costs the analysis nothing.
    """
    ran = [(step, step.engine) for step in steps if step.engine and isinstance(step.source, str)]
    if not ran:
        return None
    engine = ran[-1][1]
    with engine.running("take a checksum"):
        read = [step.table for step, _ in ran if step.table in select]
        query = macros._checksum(
            {table: engine.describe(f"select * from {table}") for table in read}
        )
        answer = int(engine.fetch(query)[0][0])
    return str(macros._same_data({step.table: step.rows for step, _ in ran}, query, answer))
