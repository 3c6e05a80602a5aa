"""Split delimited text into records, and find its delimiter and its header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

from basket_sql.core.errors import InputError
from basket_sql.options.sources import Options
from basket_sql.sources.files import File

Record = list[str]

# On a tie the earlier wins: commas also stand in names and numbers.
_DELIMITERS = ("\t", ";", "|", ",")
_HEAD_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_SPACE_AFTER_QUOTE = re.compile(r'" +(?=[,;|\t\r\n]|$)')
_DECIMAL_COMMA_CELL = re.compile(r"(?<=[;\t])-?[\d.]+,\d\d?(?=[;\t]|\s*$)")

csv.field_size_limit(max(csv.field_size_limit(), 1 << 24))


@dataclass(frozen=True)
class Head:
    """A file's first rows that hold anything, by the number of records above them.

    `skip` counts the records that are known not to be part of the table.
    """

    rows: dict[int, Record]
    delimiter: str
    skip: int
    is_regular: bool


def read_head(file: File, options: Options) -> Head:
    skip = options.skip or 0
    with file.text() as text:
        lines = list(islice(text, skip + _HEAD_LINES))
    delimiter = options.delimiter
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        delimiter, skip = delimiter or hint[1], max(skip, 1)
    if delimiter in ("\\t", "tab"):
        delimiter = "\t"
    if delimiter is None:
        delimiter = _likeliest_delimiter(lines[skip:])
    if not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"delimiter= is one character, such as ';', not {delimiter!r}.")
    records = enumerate(_split(lines, delimiter))
    rows = {place: row for place, row in records if place >= skip and any(row)}
    if not rows:
        raise InputError(f"{file.name!r} has no rows.")
    return Head(rows, delimiter, skip, _is_regular(lines, delimiter))


def _is_regular(lines: list[str], delimiter: str) -> bool:
    """DuckDB refuses most faults, but these in the lines that it skips would lose it the rows."""
    line_ends = {line[len(line.rstrip("\r\n")) :] for line in lines} - {""}
    odd_quote = re.compile(
        f'(^|{re.escape(delimiter)})( +"|"([^"]|"")*+"[^{re.escape(delimiter)}\r\n])'
    )
    return delimiter != " " and len(line_ends) < 2 and not any(map(odd_quote.search, lines))


def _split(lines: list[str], delimiter: str) -> list[Record]:
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows]


def _likeliest_delimiter(lines: list[str]) -> str:
    """The one that splits the most rows and, on a tie, splits them most alike."""
    lines = [_DECIMAL_COMMA_CELL.sub("0", line) for line in lines]

    def regularity(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in _split(lines, delimiter) if len(row) > 1)
        return widths.total(), max(widths.values(), default=0)

    best = max(_DELIMITERS, key=regularity)
    return best if any(regularity(best)) else ","


def filled(record: Record) -> Record:
    return [cell for cell in record if cell]


def header_place(head: Head) -> int:
    """The first row that could name the columns: a title is too short, and a note has a label."""
    usual = median_high(len(filled(row)) for row in head.rows.values())
    wide_enough = (
        place
        for place, row in head.rows.items()
        if len(row) >= usual and len(filled(row)) > usual / 2 and not row[0].endswith(":")
    )
    return next(wide_enough, min(head.rows))


def usual_decimal_mark(head: Head) -> str | None:
    """What 1.234 means in this file, if its delimiter or its other numbers tell."""
    if head.delimiter == ",":
        return "."
    cells = [cell for row in head.rows.values() for cell in row]
    marks = [
        mark
        for mark in ".,"
        if any(
            re.fullmatch(rf"-?(0[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}}))", cell) for cell in cells
        )
    ]
    return marks[0] if len(marks) == 1 else None


def all_records(file: File, delimiter: str) -> Iterator[tuple[int, Record]]:
    """Each record with the number of its first line, read as leniently as a spreadsheet would."""
    pending: list[str] = []

    def remembered(lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            pending.append(line)
            yield line

    with file.text() as text:
        rows = csv.reader(remembered(text), delimiter=delimiter, skipinitialspace=True)
        try:
            for row in rows:
                # A stray quote would swallow the lines after it.
                if len(pending) > 1 or (row and row[-1].endswith(("\n", "\r"))):
                    tight = (_SPACE_AFTER_QUOTE.sub('"', line) for line in pending)
                    list(csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True))
                yield rows.line_num - len(pending) + 1, row
                pending.clear()
        except csv.Error:
            raise InputError(
                f"Line {rows.line_num - len(pending) + 1:,} of {file.name!r} opens a quote that is "
                f"not closed: {pending[0].strip()[:80]}"
            ) from None
