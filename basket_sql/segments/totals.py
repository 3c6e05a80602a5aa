"""Tell a spreadsheet's rows of totals from segments."""

import re
from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any, NamedTuple

from basket_sql.errors import InputError

_TOTAL = re.compile(
    r"\b((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt(ergebnis)?)\b( g[eé]n[eé]ral)?",
    re.IGNORECASE,
)
_FEWEST_ROWS_OF_A_NAMESAKE = 30


class Segment(NamedTuple):
    """A row of the macro _segment_census."""

    value: Any
    label: str
    source_rows: int
    weighed_rows: int
    faulty_rows: int
    members: float | None


def totals_among(
    segments: Sequence[Segment], first_cells: Mapping[str, str | None], has_sizes: bool
) -> list[Segment]:
    """The segments that only sum up others. `first_cells` are those of the segments of one row."""
    members = {each.label: each.members or 0 for each in segments}
    summed = {
        each.label: subject
        for each in segments
        for text in (each.label, first_cells.get(each.label))
        if (subject := _subject(text)) == "" or subject in members
    }
    if len(summed) == len(segments):
        return []
    members[""] = sum(size for label, size in members.items() if label not in summed)
    totals = []
    for each in (each for each in segments if each.label in summed):
        adds_up = has_sizes and isclose(members[each.label], members[summed[each.label] or ""])
        if adds_up or each.source_rows == 1:
            totals.append(each)
        elif each.source_rows < _FEWEST_ROWS_OF_A_NAMESAKE:
            raise InputError(
                f"The {each.source_rows} rows of the segment {each.label!r} may be totals of other "
                "rows. If so, leave them out with where. If not, give the segment another name."
            )
    return totals


def _subject(text: str | None) -> str | None:
    """What a text is the total of: "North" for "North Total", and "" for "Grand Total"."""
    rest, found = _TOTAL.subn("", text or "", count=1)
    return rest.strip(" :*") if found else None
