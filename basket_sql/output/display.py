"""Show a result's first rows in a terminal or notebook."""

import math
import shutil
import textwrap
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from basket_sql.output.rows import Rows

# Longer text wraps to this width before any column is left out.
_NARROWEST_TEXT, _NARROWEST_SENTENCE = 16, 36
# Without these, nobody could tell what a row is about.
_KEYS = ("antecedent", "consequent", "itemset", "item", "substitute", "difference")
# What readers miss least. The last goes first.
_DETAILS = (
    "first_lift", "second_lift", "contribution", "psi", "smoothed", "js", "kld_reverse",
    "bin_order", "conviction", "leverage", "antecedent_support", "consequent_support",
)  # fmt: skip


@dataclass
class _Column:
    name: str
    cells: list[str]
    is_number: bool = False

    @property
    def heading(self) -> str:
        """The name, broken at underscores if it is wider than the values."""
        width = max(map(len, [*self.cells, *self.name.split("_")])) + 1
        return "\n".join(textwrap.wrap(self.name.replace("_", "_ "), width)).replace("_ ", "_")

    @property
    def least_width(self) -> int:
        cells = max(map(len, self.cells), default=0)
        heading = max(map(len, self.heading.split("\n")))
        wrapped = _NARROWEST_SENTENCE if self.has_sentences else _NARROWEST_TEXT
        return max(heading, cells if self.is_number else min(cells, wrapped))

    @property
    def has_sentences(self) -> bool:
        return any(cell.endswith(".") and cell.count(" ") > 5 for cell in self.cells)


def as_text(result: "Rows", rows: int = 20) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    width = shutil.get_terminal_size((120, 24)).columns
    columns, footer = _first_rows(result, rows)
    shown = _fitting(columns, width, result.settings)
    if shown != columns and len(columns[0].cells) == 1:
        names, values = [each.name for each in columns], [each.cells[0] for each in columns]
        shown = columns = [_Column(result.name, names), _Column("", values)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column in shown:
        if column.is_number:
            table.add_column(Text(column.heading), justify="right", no_wrap=True)
        else:
            table.add_column(Text(column.heading), overflow="fold")
    for cells in zip(*(column.cells for column in shown), strict=True):
        table.add_row(*map(Text, cells))
    # Rather than cut a number short, run over the edge of a very narrow terminal.
    needed = sum(each.least_width + 2 if each.is_number else 8 for each in shown) - 2
    console = Console(width=max(width, needed), color_system=None, force_jupyter=False)
    with console.capture() as captured:
        console.print(table)
    if hidden := [column.name for column in columns if column not in shown]:
        listed = ", ".join(hidden[:5]) + (f" and {len(hidden) - 5} more" if hidden[5:] else "")
        footer += f"; no room for {listed}"
    return "\n".join([*map(str.rstrip, captured.get().splitlines()), footer])


def as_html(result: "Rows", rows: int = 20) -> str:
    import pandas as pd

    columns, footer = _first_rows(result, rows)
    frame = pd.DataFrame({column.name: column.cells for column in columns})
    # These classes keep notebooks from typesetting text between dollar signs.
    table = frame.to_html(index=False, border=0, classes="tex2jax_ignore mathjax_ignore")
    return f"{table}\n<p>{footer}</p>"


def _first_rows(result: "Rows", rows: int) -> tuple[list[_Column], str]:
    first = result.head(rows)
    total = len(result) if len(first) == rows else len(first)
    columns = [_column(name, values) for name, values in first.to_pydict().items()]
    count = f"{total:,} row{'s' * (total != 1)}"
    return columns, f"the first {len(first)} of {count}" if total > len(first) else count


def _column(name: str, values: list[Any]) -> _Column:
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

    is_number = any(type(value) in (int, float, Decimal) for value in values)
    return _Column(printable(name), [*map(cell, values)], is_number)


def _fitting(columns: list[_Column], width: int, settings: dict[str, Any]) -> list[_Column]:
    """Leave out details, then variants such as over_share of a column, then the last figures."""
    names = {column.name for column in columns}
    details = [name for name in _DETAILS if name not in (settings.get("measures") or ())]
    spare = [each for each in columns[1:] if each.name not in (*_KEYS, settings.get("rank_by"))]
    spare.sort(
        key=lambda each: (
            details.index(each.name) if each.name in details else -1,
            each.name.partition("_")[2] in names,
            not each.has_sentences,
        )
    )
    shown = [*columns]
    while spare and sum(column.least_width + 2 for column in shown) > width + 2:
        shown.remove(spare.pop())
    return shown


def printable(text: str) -> str:
    """Control characters are spelled out, so that they cannot steer a terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
