"""Lay steps out as a script that runs on its own."""

from collections.abc import Iterable


def script(statements: Iterable[tuple[str, str | None]], select: str, dialect: str) -> str:
    """Each statement is a table's name and its SELECT, or None for rows that Python supplied."""
    parts = [
        f"-- {name} holds rows supplied from Python."
        if query is None
        else f"create temporary table {name} as\n{query.strip()};"
        for name, query in statements
    ]
    return "\n\n".join([*parts, f"{select.strip()};\n"])
