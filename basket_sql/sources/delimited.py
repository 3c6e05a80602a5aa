"""Delimited text with a header, as a table of trimmed text."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from unicodedata import normalize

import duckdb

from basket_sql.core.errors import EngineError, InputError
from basket_sql.options.sources import Options
from basket_sql.sources import records
from basket_sql.sources.files import File
from basket_sql.sources.source import CopiedSource, distinct_names
from basket_sql.sql.plan import Plan

_UNREADABLE = (duckdb.InvalidInputException, duckdb.IOException)
_LEFT_OUT = {"empty": "with no values", "header": "that repeat the header"}


@dataclass(frozen=True)
class _Shape:
    """Where a file's table starts and what its columns are. `header` is empty if it has none."""

    names: tuple[str, ...]
    header: tuple[str, ...]
    delimiter: str
    skip: int

    def spelled(self, columns: list[str]) -> list[str]:
        """These columns as this file spells them."""
        own = {name.lower(): name for name in self.names}
        return [own[column.lower()] for column in columns]


class DelimitedText(CopiedSource):
    """DuckDB reads regular files itself. An irregular one is first rewritten, or refused."""

    is_text = True
    advice = "If the header was misread, set header=, skip= or delimiter=."

    def __init__(self, plan: Plan, files: list[File], options: Options) -> None:
        heads = [records.read_head(file, options) for file in files]
        shapes = [_shape(plan, *each, options) for each in zip(files, heads, strict=True)]
        mark = records.usual_decimal_mark(heads[0])
        super().__init__(plan, "", options, dict.fromkeys(shapes[0].names, "text"), mark)
        self.headers = [*map(_tidy, shapes[0].header or self.columns)]
        self._parts = list(zip(files, shapes, strict=True))
        # The skip= that would say "this is the one header", unless the user has said so already.
        self._sure_skip = shapes[0].skip - 1 if options.skip is None else -1
        self._odd_rows: dict[str, int] = {}
        self._is_regular = False
        if not all(head.is_regular for head in heads):
            self._make_regular()

    def refuse_odd_rows(self, columns: list[str], where: str | None) -> None:
        macros, rows = self._plan.macros, self._selected(columns, where)
        first = next(iter(self.columns))
        # An analysis judges the labels in its own columns itself: an item may be called Total.
        if first not in columns and self._odd_rows.keys() - {*_LEFT_OUT, "words"}:
            for (label,) in self._plan.fetch(macros._row_of_totals(rows, columns)):
                raise InputError(
                    f"The row {label!r} holds totals. Delete it, or leave it out with where=: "
                    f"{macros._quote(first)} is distinct from {macros._literal(label)}"
                )
        if self._sure_skip >= 0 and "words" in self._odd_rows:
            for row in self._plan.fetch(macros._other_header(rows, columns)):
                raise InputError(
                    f"A row of nothing but words, such as {row[0]!r}, looks like a second header. "
                    f"Leave it out with where=, or set skip={self._sure_skip} if it is data."
                )

    def _rows(self, columns: list[str]) -> str:
        rows = super()._rows(columns)
        if self._odd_rows.keys().isdisjoint(_LEFT_OUT):
            return rows
        is_data = "coalesce(basket_sql_oddity, '') not in ('empty', 'header')"
        return f"(select * from {rows} where {is_data})"

    def _copy(self, columns: list[str]) -> str:
        try:
            copy = super()._copy(columns)
        except EngineError as error:
            if self._is_regular or not isinstance(error.__cause__, _UNREADABLE):
                raise
            self._make_regular()
            copy = super()._copy(columns)
        counts = self._plan.fetch(f"select basket_sql_oddity, count(*) from {copy} group by all")
        self._odd_rows = {oddity: rows for oddity, rows in counts if oddity}
        if self._odd_rows.keys().isdisjoint(_LEFT_OUT):
            self._plan.restate(copy, self._select(columns, marks_odd_rows=False))
        for oddity, words in _LEFT_OUT.items():
            if oddity in self._odd_rows:
                self._plan.notice(f"Left out the rows {words}: {self._odd_rows[oddity]:,}.")
        return copy

    def _make_regular(self) -> None:
        self._parts = [_rewritten(self._plan, file, shape) for file, shape in self._parts]
        self._is_regular = True

    def _select(self, columns: list[str], marks_odd_rows: bool = True) -> str:
        alike: dict[_Shape, list[str]] = defaultdict(list)
        for file, shape in self._parts:
            if missing := {*map(str.lower, columns)} - {*map(str.lower, shape.names)}:
                raise InputError(
                    f"{file.name!r} lacks the column {min(missing)!r} of the files before it."
                )
            alike[shape].append(file.pattern)
        return "\nunion all by name\n".join(
            self._plan.macros._delimited_rows(
                paths, shape.spelled(columns), marks_odd_rows=marks_odd_rows, **vars(shape)
            )
            for shape, paths in alike.items()
        )


def _shape(plan: Plan, file: File, head: records.Head, options: Options) -> _Shape:
    place = min(head.rows)
    if options.header is False:
        names = [f"column{number + 1}" for number in range(max(map(_width, head.rows.values())))]
        return _Shape(tuple(names), (), head.delimiter, place)
    if options.skip is None:
        place = _below_title(plan, file, head)
    rows = [row for each, row in head.rows.items() if each >= place]
    # Cells past the last header are columns only if the header has an empty cell for them.
    header = rows[0][: max(_width(row[: len(rows[0])]) for row in rows)]
    names = distinct_names(map(_tidy, header))
    return _Shape(tuple(names), tuple(header), head.delimiter, place + 1)


def _below_title(plan: Plan, file: File, head: records.Head) -> int:
    first, place = min(head.rows), records.header_place(head)
    if place == first:
        return place
    title, header = (head.delimiter.join(records.filled(head.rows[n]))[:60] for n in (first, place))
    if any(re.fullmatch(r"[-\d.,]+", cell) for cell in head.rows[place]):
        raise InputError(
            f"The header of {file.name!r} may be {title!r}, which has too few names for the "
            f"columns, or {header!r}, which holds numbers. Set skip={first} or skip={place}."
        )
    plan.notice(
        f"Left out what stands above the header of {file.name!r}, from {title!r} to line {place}. "
        "Set skip= if the table starts elsewhere."
    )
    return place


def _tidy(header: str) -> str:
    return normalize("NFC", " ".join(header.split()))


def _width(record: records.Record) -> int:
    return max((place + 1 for place, cell in enumerate(record) if cell.strip()), default=0)


def _rewritten(plan: Plan, file: File, shape: _Shape) -> tuple[File, _Shape]:
    width = len(shape.names)

    def padded() -> Iterable[records.Record]:
        # DuckDB takes the first line break that it meets, quoted or not, for the file's own.
        yield list(shape.names)
        for line, row in islice(records.all_records(file, shape.delimiter), shape.skip, None):
            if len(row) <= width or _width(row) <= width:
                yield row and row[:width] + [""] * (width - len(row))
            elif not row[0] and row[width] == "Grand total":
                # Google Analytics labels its totals in a cell beyond the last column.
                plan.notice(f"Left out line {line:,} of {file.name!r}, the {row[width]!r}.")
            else:
                raise InputError(
                    f"Line {line:,} of {file.name!r} has {_width(row)} values, and the table has "
                    f"{width} columns: {shape.delimiter.join(row)[:80]!r}. A value that holds "
                    f"{shape.delimiter!r} needs quotes. Otherwise set delimiter= or skip= or, if "
                    "each row is a basket, layout='rows' and header=False."
                )

    return write_rows(file, padded()), replace(shape, delimiter=",", skip=1)


def write_rows(file: File, rows: Iterable[Iterable[object]]) -> File:
    """A copy of a file that holds these rows, as regular CSV."""
    copy = file.spare_path()
    try:
        with copy.open("w", encoding="utf-8", newline="") as target:
            csv.writer(target).writerows(rows)
    except OSError as error:
        raise InputError(f"{file.name!r} cannot be copied to {copy.parent}: {error}.") from None
    return replace(file, path=copy)
