"""Fetch the few rows that a chart or a report needs of a result, however large it is."""

from typing import Any

from basket_sql.output.rows import Rows

Row = dict[str, Any]


def rows_of(result: Rows, macro: str, *arguments: Any) -> list[Row]:
    """The rows of a macro that takes the result as a relation."""
    engine = result.origin.engine
    select = getattr(result.origin.macros, macro)(f"({result.origin.select})", *arguments)
    with engine.running(f"look at {result.name}"):
        rows: list[Row] = engine.arrow(select).to_pylist()
    return rows


def first_rows(result: Rows, most: int | None = None) -> list[Row]:
    rows: list[Row] = (result.arrow() if most is None else result.head(most)).to_pylist()
    return rows
