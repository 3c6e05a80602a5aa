"""Choose how a column of text reads as numbers, times or truth values, judging by every value."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from basket_sql.core.errors import InputError
from basket_sql.engines import TIMES, Kind
from basket_sql.options.sources import Options
from basket_sql.sql.plan import Plan

# Readings that fail on the first rows need not be tried on the rest.
_SAMPLE_ROWS = 200
# With more words than this, or fewer figures, a column holds categories.
_MOST_WORDS, _FEWEST_FIGURES = 3, 13
_RIVALS = {"plain": ",", ".": ",", ",": ".", "day first": "month first", "month first": "day first"}
_DAY_ORDERS = {None: ["day first", "month first"], True: ["day first"], False: ["month first"]}
_GUESSED_KINDS: tuple[Kind, ...] = ("boolean", "integer", "float", "date", "timestamp", "list")
_NOUNS = {
    "integer": "a whole number",
    "boolean": "true or false",
    "date": "a date",
    "timestamp": "a date or time",
    "list": "a list",
}


class Reading(NamedTuple):
    """One way to read text; queries/macros/input/values.sql defines them."""

    kind: Kind
    spelling: str


class ValueReader:
    """`usual_mark` is the decimal mark to assume where both fit, if the file implies one."""

    def __init__(
        self, plan: Plan, options: Options, usual_mark: str | None, is_trimmed: bool
    ) -> None:
        self._is_trimmed = is_trimmed
        self._plan = plan
        self._mark = options.decimal
        self._usual_mark = self._mark or usual_mark
        self._dayfirst = options.dayfirst
        self._zoned = "instant" if options.timezone else "local"
        self._guesses: dict[str, Reading] = {}
        self._despite_words: dict[str, Reading] = {}
        self._conversions: dict[tuple[str, Kind], str] = {}

    def guess(self, rows: str, columns: Iterable[str]) -> dict[str, Kind]:
        """What each column holds. An id such as 00123 or 12E3 makes its column text."""
        columns = list(columns)
        new = [column for column in columns if column not in self._guesses]
        fitting = self._first_fitting(rows, new, self._guessed_readings(), guessing=True)
        self._guesses |= {column: fitting.get(column, Reading("text", "")) for column in new}
        return {column: self._guesses[column].kind for column in columns}

    def guess_despite_words(
        self, rows: str, columns: list[str]
    ) -> dict[str, tuple[Kind, list[str]]]:
        """The columns that hold numbers or times but for a few words, which then read as null."""
        macros = self._plan.macros

        def census(rows: str, columns: list[str]) -> list[tuple[str, list[str], int]]:
            select = macros._words_and_figures(rows, columns, _MOST_WORDS + 1)
            found = self._plan.fetch(select) if columns else []
            return [(columns[place], words, figures) for place, words, figures in found]

        readings = self._guessed_readings()
        # The first rows rule out most columns, and spare them a scan.
        first = self._first_rows(rows)
        ruled_out = {
            column
            for column, words, figures in census(first, columns)
            if len(words) > (_MOST_WORDS if figures else 1)
        }
        if left := [column for column in columns if column not in ruled_out]:
            misfits = self._misfits(
                macros._figures_only(first, left), left, readings, guessing=True
            )
            left = [name for name in left if name not in misfits or None in misfits[name].values()]
        found = {
            column: words
            for column, words, figures in census(rows, left)
            if len(words) <= _MOST_WORDS and figures >= _FEWEST_FIGURES
        }
        figures = macros._figures_only(rows, found)
        fitting = self._first_fitting(figures, list(found), readings, guessing=True)
        # Whole numbers that are stored as text, without a word among them, are meant as codes.
        fitting = {
            column: reading
            for column, reading in fitting.items()
            if found[column] or reading.kind != "integer"
        }
        self._despite_words |= fitting
        return {column: (reading.kind, found[column]) for column, reading in fitting.items()}

    def conversions(self, rows: str, wanted: Mapping[str, Kind]) -> dict[str, str]:
        """SQL that gives each column as the wanted kind. Refuses a misfit, or a doubt."""
        macros = self._plan.macros
        by_kind: dict[Kind, list[str]] = defaultdict(list)
        for column, kind in wanted.items():
            if (column, kind) not in self._conversions:
                by_kind[kind].append(column)
        for kind, columns in by_kind.items():
            readings = self._readings(kind)
            guesses = self._guesses | self._despite_words
            known = {name: read for name, read in guesses.items() if read.kind == kind}
            unknown = [column for column in columns if column not in known]
            fitting = known | self._first_fitting(rows, unknown, readings, guessing=False)
            for column in columns:
                reading = fitting.get(column) or self._reading_if_empty(rows, column, readings)
                self._refuse_if_ambiguous(rows, column, reading)
                self._conversions[column, kind] = macros._read_checked(self._cell(column), reading)
        return {column: self._conversions[column, kind] for column, kind in wanted.items()}

    def _cell(self, column: str) -> str:
        """A column as trimmed text, which a text file's columns are already."""
        macros = self._plan.macros
        text: str = macros._text(macros._quote(column))
        return text if self._is_trimmed else f"({macros._trimmed(f'({text})')})"

    def _first_rows(self, rows: str) -> str:
        return f"(select * from {rows} as source limit {_SAMPLE_ROWS})"

    def _guessed_readings(self) -> list[Reading]:
        readings = [reading for kind in _GUESSED_KINDS for reading in self._readings(kind)]
        readings.remove(Reading("boolean", "loose"))
        # Otherwise 1.234 could pass for a whole number where the point is the usual mark.
        return sorted(readings, key=lambda reading: reading.spelling == self._unusual_mark())

    def _unusual_mark(self) -> str:
        return "." if self._usual_mark == "," else ","

    def _readings(self, kind: Kind) -> list[Reading]:
        """The readings that the options allow, the likeliest first."""
        if kind in TIMES:
            spellings = ["plain", self._zoned, *_DAY_ORDERS[self._dayfirst]]
        elif kind in ("boolean", "list"):
            spellings = ["plain", "loose"] if kind == "boolean" else ["plain"]
        else:
            usual = [","] if self._usual_mark == "," else ["plain", "."]
            spellings = usual if self._mark else [*usual, self._unusual_mark()]
        return [Reading(kind, spelling) for spelling in spellings]

    def _misfits(
        self, rows: str, columns: list[str], readings: list[Reading], guessing: bool
    ) -> dict[str, dict[Reading, str | None]]:
        """For each column that has values, and each reading, a value that does not fit."""
        found = self._plan.fetch(self._plan.macros._misfits(rows, columns, readings, guessing))
        return {columns[place]: dict(zip(readings, rest, strict=True)) for place, *rest in found}

    def _first_fitting(
        self, rows: str, columns: list[str], readings: list[Reading], *, guessing: bool
    ) -> dict[str, Reading]:
        """Leaves out the columns that no reading fits, and those without values."""
        fitting: dict[str, Reading] = {}
        # The readings of times are slow to plan, so they wait for a column that is no number.
        for _, group in groupby(readings, lambda reading: reading.kind in TIMES):
            alike = list(group)
            sampled = {}
            if guessing and columns:
                sampled = self._misfits(self._first_rows(rows), columns, alike, guessing)
            for reading in alike:
                trying = [name for name in columns if not sampled.get(name, {}).get(reading)]
                if not trying:
                    continue
                misfits = self._misfits(rows, trying, [reading], guessing)
                fitting |= {name: reading for name in misfits if misfits[name][reading] is None}
                empty = {*trying} - {*misfits}
                columns = [name for name in columns if name not in fitting and name not in empty]
        return fitting

    def _reading_if_empty(self, rows: str, column: str, readings: list[Reading]) -> Reading:
        """No reading was found: any will do for a column without values, and others are refused."""
        misfits = self._misfits(rows, [column], readings, guessing=False).get(column)
        if not misfits:
            return readings[0]
        kind = readings[0].kind
        is_time = kind in TIMES
        for value in dict.fromkeys(reversed(misfits.values())):
            macros = self._plan.macros
            alone = f"(select {macros._literal(value)} as {macros._quote(column)})"
            if not self._first_fitting(alone, [column], readings, guessing=False):
                option, given = ("dayfirst", self._dayfirst) if is_time else ("decimal", self._mark)
                check = "" if given is None else f", or check {option}="
                raise InputError(
                    f"The column {column!r} holds {value!r}, which is not "
                    f"{_NOUNS.get(kind, 'a number')}. Correct it, or leave the cell empty{check}."
                )
        examples = " and ".join(map(repr, list(dict.fromkeys(misfits.values()))[-2:]))
        raise InputError(
            f"The column {column!r} spells its values in ways that conflict, as in {examples}. "
            "Spell them all one way."
        )

    def _refuse_if_ambiguous(self, rows: str, column: str, reading: Reading) -> None:
        is_time = reading.kind in TIMES
        if is_time:
            settled = self._dayfirst is not None or reading.spelling in ("plain", self._zoned)
        else:
            settled = self._usual_mark is not None or reading.kind in ("boolean", "list")
        if settled:
            return
        rival = Reading(reading.kind if is_time else "float", _RIVALS[reading.spelling])
        select = self._plan.macros._disagreement(rows, column, reading, rival)
        for (value,) in self._plan.fetch(select):
            doubt = (
                "the day or the month may come first. Set dayfirst=True or dayfirst=False"
                if is_time
                else "the mark may set off decimals or thousands. Set decimal='.' or decimal=','"
            )
            raise InputError(f"In {value!r}, as in all of the column {column!r}, {doubt}.")
