"""Show a result's first rows in a terminal or notebook."""

import html
import math
import shutil
import textwrap
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from basket_sql.output.rows import Rows

# Longer text wraps to this width before any column is left out.
_NARROWEST_TEXT, _NARROWEST_PROSE = 16, 36
# What readers miss least. The last goes first.
_DETAILS = (
    "contribution", "antecedent_support", "consequent_support", "psi",
    "smoothed", "js", "kld_reverse", "bin_order",
)  # fmt: skip


@dataclass
class _Column:
    name: str
    cells: list[str]
    is_number: bool

    @property
    def heading(self) -> str:
        """Broken at underscores, where the name is wider than the values."""
        width = max([*map(len, self.cells), *map(len, self.name.split("_"))]) + 1
        return "\n".join(textwrap.wrap(self.name.replace("_", "_ "), width)).replace("_ ", "_")

    @property
    def least_width(self) -> int:
        cells = max(map(len, self.cells), default=0)
        heading = max(map(len, self.heading.splitlines()), default=0)
        wrapped = _NARROWEST_PROSE if self.is_prose else _NARROWEST_TEXT
        return max(heading, cells if self.is_number else min(cells, wrapped))

    @property
    def is_prose(self) -> bool:
        return any(cell.endswith(".") and cell.count(" ") > 5 for cell in self.cells)


def as_text(result: "Rows", rows: int = 20) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    width = shutil.get_terminal_size((120, 24)).columns
    columns, footer = _first_rows(result, rows)
    shown = _fitting(columns, width)
    if shown != columns and len(columns[0].cells) == 1:
        names, values = [each.name for each in columns], [each.cells[0] for each in columns]
        shown = columns = [_Column(result.name, names, False), _Column("", values, False)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column in shown:
        table.add_column(
            Text(column.heading),
            justify="right" if column.is_number else "left",
            no_wrap=column.is_number,
            overflow="fold",
        )
    for cells in zip(*(column.cells for column in shown), strict=True):
        table.add_row(*map(Text, cells))
    console = Console(width=width, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        console.print(table)
    if hidden := [column.name for column in columns if column not in shown]:
        listed = ", ".join(hidden[:5]) + (f" and {len(hidden) - 5} more" if hidden[5:] else "")
        footer += f"; no room for {listed}"
    return "\n".join([*map(str.rstrip, captured.get().splitlines()), footer])


def as_html(result: "Rows", rows: int = 20) -> str:
    columns, footer = _first_rows(result, rows)

    def row(tag: str, cells: Any) -> str:
        sides = ("right" if column.is_number else "left" for column in columns)
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
                for side, cell in zip(sides, cells, strict=True)
            )
        )

    head = row("th", [column.name for column in columns])
    body = "\n".join(row("td", cells) for cells in zip(*(c.cells for c in columns), strict=True))
    # These classes keep notebooks from typesetting text between dollar signs.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore">\n<thead>{head}</thead>\n'
        f"<tbody>\n{body}\n</tbody>\n</table>\n<p>{footer}</p>"
    )


def _first_rows(result: "Rows", rows: int) -> tuple[list[_Column], str]:
    first = result.head(rows)
    total = len(result) if len(first) == rows else len(first)
    columns = []
    for name, stored in zip(first.column_names, first.columns, strict=True):
        values = stored.to_pylist()
        is_number = any(type(value) in (int, float, Decimal) for value in values)
        columns.append(_Column(printable(name), _cells(values), is_number))
    count = f"{total:,} row{'s' * (total != 1)}"
    return columns, f"the first {len(first)} of {count}" if total > len(first) else count


def _cells(values: list[Any]) -> list[str]:
    """Fractions share their decimal places: enough for three digits of a middling value."""
    sizes = sorted(
        abs(each) for each in values if isinstance(each, float) and 0 < abs(each) < math.inf
    )
    places = min(6, max(2, 2 - math.floor(math.log10(sizes[len(sizes) // 2])))) if sizes else 2

    def cell(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:.{places}f}" if not value or round(value, places) else f"{value:.0e}"
        if isinstance(value, list):
            return printable(", ".join(f'"{x}"' if "," in str(x) else str(x) for x in value))
        return "" if value is None else printable(str(value))

    return [*map(cell, values)]


def _fitting(columns: list[_Column], width: int) -> list[_Column]:
    """Leave out details, then variants such as over_share of a column, then the last figures."""
    shown = [*columns]
    names = {column.name for column in columns}
    while len(shown) > 1 and sum(column.least_width + 2 for column in shown) > width + 2:
        details = [each for name in _DETAILS for each in shown[1:] if each.name == name]
        variants = [each for each in shown[1:] if each.name.partition("_")[2] in names]
        figures = [each for each in shown[1:] if not each.is_prose]
        shown.remove((details or variants or figures or shown)[-1])
    return shown


def printable(text: str) -> str:
    """Control characters are spelled out, so that they cannot steer a terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
