"""Lay steps out as a script that runs on its own."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from basket_sql.layout import lay_out
from basket_sql.macros import load_macros

if TYPE_CHECKING:
    import pyarrow as pa

# A work table's name, and its SELECT, its literal rows, or None for rows that a script leaves out.
Statement: TypeAlias = "tuple[str, str | pa.Table | None]"

_MOST_LITERAL_ROWS = 5_000


def script(
    statements: Iterable[Statement], select: str, dialect: str, into: str | None = None
) -> str:
    """The steps as temporary tables, then the last SELECT, which `into` stores as a table."""
    macros = load_macros(dialect)
    parts = [
        f"-- Settings for this session, where they are still the stock ones.\n{statement}"
        for statement in macros._tuning(local=False)
    ]
    renamed: dict[str, str] = {}
    for number, (table, rows) in enumerate(statements, start=1):
        name = table.rpartition("_")[0]
        renamed[table] = f"step_{number}_{name}"
        title = f"-- Step {number}: {name.replace('_', ' ')}"
        if rows is None or (not isinstance(rows, str) and len(rows) > _MOST_LITERAL_ROWS):
            parts.append(f"{title}. Load {renamed[table]} first: its rows came from Python.")
            continue
        if not isinstance(rows, str):
            title += ", computed in Python"
            rows = macros._values(rows.column_names, [[*row.values()] for row in rows.to_pylist()])
        parts.append(f"{title}\n{macros._store(renamed[table], lay_out(rows, dialect, renamed))}")
    storing = f"create table {into} as\n" if into else ""
    parts.append(f"-- The result\n{storing}{lay_out(select, dialect, renamed)};\n")
    return "\n\n".join(parts)
