"""Tell a spreadsheet's rows of totals from segments."""

import re
from collections.abc import Mapping, Sequence
from math import isclose
from typing import Any, NamedTuple

_TOTAL = re.compile(
    r"\b((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt(ergebnis)?)\b( g[eé]n[eé]ral)?",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[-\d.,]+")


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
    subjects = {
        label: subject
        for label in members
        for text in (label, first_cells.get(label) if _FIGURE.fullmatch(label) else None)
        if (subject := _subject(text)) is not None and (not subject or subject in members)
    }
    others = [size for label, size in members.items() if label not in subjects]
    members[""] = sum(others)
    adding_up = {name for name, of in subjects.items() if isclose(members[name], members[of])}
    # Two segments may well be of one size, so sizes tell only where a grand total adds up too.
    if not (has_sizes and len(others) > 1 and any(not subjects[name] for name in adding_up)):
        adding_up = set()
    return [
        each
        for each in segments
        if others and each.label in subjects and (each.source_rows == 1 or each.label in adding_up)
    ]


def is_grand_total(label: str) -> bool:
    return _subject(label) == ""


def _subject(text: str | None) -> str | None:
    """What a text is the total of: "North" for "North Total", and "" for "Grand Total"."""
    rest, found = _TOTAL.subn("", text or "", count=1)
    return rest.strip(" :*") if found else None
