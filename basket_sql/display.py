"""Show a result's first rows in a terminal or notebook."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from basket_sql.result import Result


def as_text(result: "Result", rows: int = 20) -> str:
    return str(result.head(rows).to_pandas())


def as_html(result: "Result", rows: int = 20) -> str:
    return str(result.head(rows).to_pandas().to_html())
