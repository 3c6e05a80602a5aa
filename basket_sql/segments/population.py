"""The rows that are counted, and the segments they fall in."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

from basket_sql.engines import NUMBERS, Kind
from basket_sql.errors import InputError, LimitError, unknown
from basket_sql.plan import Plan
from basket_sql.segments.totals import Segment, is_grand_total, totals_among
from basket_sql.sources import Source

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_COMPARISONS = {"population": "everyone", "rest": "everyone else"}


class Population:
    """A source whose segments and weights have been checked."""

    def __init__(
        self,
        plan: Plan,
        source: Source,
        segment: str,
        weight: str | None,
        count: str | None,
        where: str | None,
        max_segments: int,
    ) -> None:
        self.source = source
        self.segment = source.column(segment)
        self.weight, self.count = (name and source.column(name) for name in (weight, count))
        self.has_sizes = bool(weight or count)
        self._where = where
        self._macros = plan.macros
        # The source goes on adding to these as later calls read more of its columns.
        self.notices = plan.notices
        source.hold(where)
        self.own_columns = self._own_columns(plan, max_segments)
        self._totals: list[Any] = []
        self._is_numbered = False
        census = self._take_census(plan, max_segments)
        totals = self._find_totals(plan, [each for each in census if each.label])
        if totals:
            census = self._take_census(plan, max_segments)
        self._check(plan, census, sum(each.source_rows for each in totals))

    def _own_columns(self, plan: Plan, max_segments: int) -> dict[str, Kind | None]:
        sizes = [name for name in (self.weight, self.count) if name]
        if len({self.segment, *sizes}) <= len(sizes):
            raise InputError("segment, weight and count must name different columns.")
        kinds = self.source.kinds([self.segment, *sizes])
        kind = kinds[self.segment]
        if kind in ("list", "struct"):
            raise InputError(f"{self.segment!r} holds {kind}s, and a segment is a single value.")
        is_exact = kind in ("integer", "boolean", "date", "timestamp")
        if kind in ("decimal", "float") and self.source.columns[self.segment] == "text":
            # 1.1 and 1.10 are two segments, so text becomes a number only if that loses nothing.
            texts = self.source.read({self.segment: None}, self._where)
            labels = plan.fetch(
                f"select distinct * from {texts} as t limit {int(max_segments) + 1}"
            )
            is_exact = all(_is_float_as_written(label) for (label,) in labels if label)
        columns = {self.segment: kind if is_exact else None}
        return columns | {name: as_number(name, kinds[name]) for name in sizes}

    def reading(self, columns: Mapping[str, Kind | None]) -> Any:
        """The population as macros take it, with these columns beside its own."""
        columns = {**columns, **self.own_columns}
        rows = self.source.read(columns, self._where)
        if self._totals:
            rows = self._macros._without_totals(
                rows, columns, self.segment, self._totals, self._is_numbered
            )
        return self._macros._segment_population(rows, self.segment, self.weight, self.count)

    def counted_rows(self, columns: Mapping[str, Kind | None]) -> str:
        """A SELECT of these columns, in the rows that count."""
        census = self.census if self._unlabelled else None
        select: str = self._macros._segment_rows(self.reading(columns), list(columns), census)
        return select

    def _take_census(self, plan: Plan, max_segments: int) -> list[Segment]:
        self.census = plan.step("segment_census", plan.macros._segment_census(self.reading({})))
        # Null, NaN and empty text are values of the column, but have no label.
        rows = plan.fetch(f"select * from {self.census} limit {int(max_segments) + 3}")
        census = [Segment(*row) for row in rows]
        if sum(bool(each.label) for each in census) > max_segments:
            raise LimitError(
                f"{self.segment!r} has more than {max_segments:,} values, so it may be an id or "
                "an amount. Name the column that holds the segments, or raise max_segments."
            )
        return census

    def _lone_cells(self, plan: Plan, column: str) -> dict[str, str | None]:
        """What each segment of a single row has in a column."""
        reading = self.reading({column: None})
        return dict(plan.fetch(plan.macros._segment_lone_cells(reading, self.census, column)))

    def _find_totals(self, plan: Plan, segments: list[Segment]) -> list[Segment]:
        """The rows of totals, which later readings leave without a segment."""
        first_cells = {}
        if any(each.source_rows == 1 for each in segments):
            self._refuse_second_header(plan)
            # A row may say "Total" in its first cell, and have a sum or a count for a segment.
            first, kind = next(iter(self.source.columns.items()))
            first_cells = self._lone_cells(plan, first) if kind == "text" else {}
        totals = totals_among(segments, first_cells, self.has_sizes)
        if totals:
            names = ", ".join(sorted(repr(each.label) for each in totals))
            plan.notice(f"Left out as totals of other rows: {names} in {self.segment!r}.")
            self._totals = [each.value for each in totals]
            self._is_numbered = self.source.is_text and all(
                _INTEGER.fullmatch(each.label) for each in segments if each not in totals
            )
        return totals

    def _refuse_second_header(self, plan: Plan) -> None:
        for column, word in self.source.second_header.items():
            if word in self._lone_cells(plan, column).values():
                raise InputError(
                    f"The column {column!r} holds {word!r}, in a row that looks like a second "
                    f"header. Set skip={self.source.lines_above_header} if it is a customer, or "
                    "leave it out with where=."
                )

    def _check(self, plan: Plan, census: list[Segment], total_rows: int) -> None:
        sizes = " or ".join(repr(name) for name in (self.weight, self.count) if name)
        if faulty := sum(each.faulty_rows for each in census):
            raise InputError(
                f"{_rows(faulty)} an impossible {sizes}. A weight is finite and not negative, and "
                "a count is whole too. Mend them, or leave them out with where."
            )
        labelled = [each for each in census if each.label]
        self.segments = {each.label: each.value for each in labelled if each.weighed_rows}
        if not self.segments:
            needed = f"a value in {self.segment!r}" + (f" and {sizes} above 0" if sizes else "")
            raise InputError(f"No row has {needed}, so there is nothing to compare.")
        self.rows = sum(each.weighed_rows for each in labelled)
        self._unlabelled = sum(each.source_rows for each in census if not each.label)
        lacking = {
            repr(self.segment): self._unlabelled - total_rows,
            f"{sizes} above 0": sum(each.source_rows for each in labelled) - self.rows,
        }
        for lack, rows in lacking.items():
            if rows:
                plan.notice(f"{_rows(rows)} no {lack}: left out, of the population too.")

    def comparison(self, against: Any) -> tuple[Any, str]:
        """`against` with segments as they are stored, and its name in a sentence.

        A segment that is itself named "rest" or "population" is given in a list.
        """
        if isinstance(against, str) and against in self._totals and is_grand_total(against):
            against = "population"
        if isinstance(against, str) and against in _COMPARISONS:
            if against == "rest" and len(self.segments) == 1:
                raise InputError("There is only one segment, so there is no rest to compare with.")
            return against, _COMPARISONS[against]
        names = against if isinstance(against, list | tuple) else [against]
        labels = list(dict.fromkeys(map(self._label, names)))
        if len(labels) == len(self.segments):
            raise InputError("against names every segment, so none is left to compare.")
        phrase = f"segment{'s' * (len(labels) > 1)} {' and '.join(labels)}"
        values = [self.segments[label] for label in labels]
        # The text of a fraction is read as the column's own type, whatever its precision.
        return [str(v) if isinstance(v, float | Decimal) else v for v in values], phrase

    def _label(self, name: Any) -> str:
        if str(name) in self.segments:
            return str(name)
        for label, value in self.segments.items():
            if str(value) == str(name):
                return str(label)
            with suppress(InvalidOperation):
                if not isinstance(value, str) and Decimal(label) == Decimal(str(name)):
                    return str(label)
        raise unknown("segment or comparison", name, [*_COMPARISONS, *sorted(self.segments)])


def as_number(column: str, kind: Kind) -> Kind:
    """The kind to read a column as, where numbers are needed."""
    if kind in NUMBERS:
        return kind
    if kind == "text":
        return "float"
    raise InputError(f"{column!r} holds {kind} values, and numbers are needed here.")


def _is_float_as_written(text: str) -> bool:
    try:
        return text.replace(",", ".") == repr(float(text.replace(",", ".")))
    except ValueError:
        return False


def _rows(count: int) -> str:
    return "1 row has" if count == 1 else f"{count:,} rows have"
