"""Delimited text with a header, as a table of trimmed text."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from unicodedata import normalize

import duckdb

from basket_sql.errors import EngineError, InputError
from basket_sql.options import Options
from basket_sql.plan import Plan
from basket_sql.sources import records
from basket_sql.sources.files import File
from basket_sql.sources.source import CopiedSource, distinct_names


@dataclass(frozen=True)
class _Shape:
    """Where a file's table starts and what its columns are. `header` is empty if it has none."""

    names: tuple[str, ...]
    header: tuple[str, ...]
    delimiter: str
    skip: int


class DelimitedText(CopiedSource):
    """DuckDB reads regular files itself. An irregular one is first rewritten, or refused."""

    is_text = True
    advice = "If the header was misread, set header=, skip= or delimiter=."

    def __init__(self, plan: Plan, files: list[File], options: Options) -> None:
        heads = [records.read_head(file, options) for file in files]
        self._parts = [
            (file, _shape(file, head, options)) for file, head in zip(files, heads, strict=True)
        ]
        first = self._parts[0][1]
        if first.header and options.get("skip") is None:
            self.second_header = records.second_header(first.names, heads[0].records[first.skip :])
            self.lines_above_header = first.skip - 1
        self._is_regular = False
        if not all(head.is_regular for head in heads):
            self._make_regular()
        mark = records.usual_decimal_mark(heads[0])
        super().__init__(plan, "", options, dict.fromkeys(first.names, "text"), mark)

    def headers(self) -> Iterable[str]:
        return [*map(_tidy, self._parts[0][1].header)] or self.columns

    def _copy(self, columns: list[str]) -> str:
        try:
            return super()._copy(columns)
        except EngineError as error:
            if self._is_regular or not isinstance(error.__cause__, duckdb.InvalidInputException):
                raise
        self._make_regular()
        return super()._copy(columns)

    def _make_regular(self) -> None:
        self._parts = [_rewritten(file, shape) for file, shape in self._parts]
        self._is_regular = True

    def _select(self, columns: list[str]) -> str:
        macros = self._plan.macros
        alike: dict[_Shape, list[str]] = defaultdict(list)
        for file, shape in self._parts:
            if missing := {*map(str.lower, columns)} - {*map(str.lower, shape.names)}:
                raise InputError(
                    f"{file.name!r} lacks the column {min(missing)!r} of the files before it."
                )
            alike[shape].append(file.pattern)
        names = ", ".join(map(macros._quote, columns))
        return "\nunion all\n".join(
            f"select {names} from ({macros._delimited_rows(paths, **vars(shape))})"
            for shape, paths in alike.items()
        )


def _shape(file: File, head: records.Head, options: Options) -> _Shape:
    place = head.skip if options.get("skip") is not None else records.header_place(head)
    places = [each for each in range(place, len(head.records)) if any(head.records[each])]
    if not places:
        raise InputError(f"{file.name!r} has no rows.")
    rows = [head.records[each] for each in places]
    if options.get("header") is False:
        names = [f"column{number + 1}" for number in range(max(map(_width, rows)))]
        return _Shape(tuple(names), (), head.delimiter, places[0])
    # Cells past the last header are columns only if the header has an empty cell for them.
    header = rows[0][: max(_width(row[: len(rows[0])]) for row in rows)]
    names = distinct_names(map(_tidy, header))
    return _Shape(tuple(names), tuple(header), head.delimiter, places[0] + 1)


def _tidy(header: str) -> str:
    return normalize("NFC", " ".join(header.split()))


def _width(record: records.Record) -> int:
    return max((place + 1 for place, cell in enumerate(record) if cell.strip()), default=0)


def _rewritten(file: File, shape: _Shape) -> tuple[File, _Shape]:
    width = len(shape.names)

    def padded() -> Iterable[records.Record]:
        # DuckDB takes the first line break that it meets, quoted or not, for the file's own.
        yield list(shape.names)
        for line, row in islice(records.all_records(file, shape.delimiter), shape.skip, None):
            if len(row) > width and _width(row) > width:
                raise InputError(
                    f"Line {line:,} of {file.name!r} has {_width(row)} values, and the table has "
                    f"{width} columns: {shape.delimiter.join(row)[:80]!r}. A value that holds "
                    f"{shape.delimiter!r} needs quotes. Otherwise set delimiter= or skip= or, if "
                    "each row is a basket, layout='rows' and header=False."
                )
            yield row[:width] + [""] * (width - len(row))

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
