"""Choose how a column of text reads as numbers, times or truth values, judging by every value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from basket_sql.core.errors import InputError
from basket_sql.engines import NUMBERS, TIMES, Kind
from basket_sql.options.sources import Options
from basket_sql.sql.plan import Plan

# Readings that fail on the first rows need not be tried on the rest.
_SAMPLE_ROWS = 200
# With more words than this, a column holds categories.
_MOST_WORDS = 3
# The spellings that can fit the same text as another, and read it differently.
_RIVAL_MARKS = {"plain": ",", ".": ",", ",": "."}
_RIVAL_ORDERS = {"day first": "month first", "month first": "day first"}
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
    """One way to read text; queries/python_only/values.sql defines them."""

    kind: Kind
    spelling: str


@dataclass
class ValueReader:
    plan: Plan
    options: Options
    # The decimal mark to assume where both fit, if the options or the file imply one.
    usual_mark: str | None
    is_trimmed: bool
    _guesses: dict[str, Reading] = field(default_factory=dict, init=False)
    _despite_words: dict[str, Reading] = field(default_factory=dict, init=False)
    _conversions: dict[tuple[str, Kind], str] = field(default_factory=dict, init=False)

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
        words = dict(self.plan.fetch(self.plan.macros._words(rows, columns, _MOST_WORDS + 1)))
        found = {column: words.get(place, []) for place, column in enumerate(columns)}
        left = [column for column in columns if len(found[column]) <= _MOST_WORDS]
        figures = self.plan.macros._figures_only(rows, left)
        fitting = self._first_fitting(figures, left, self._guessed_readings(), guessing=True)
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
        macros = self.plan.macros
        new = {name: kind for name, kind in wanted.items() if (name, kind) not in self._conversions}
        for kind in dict.fromkeys(new.values()):
            columns = [name for name in new if new[name] == kind]
            readings = self._readings(kind)
            guesses = self._guesses | self._despite_words
            known = {name: read for name, read in guesses.items() if read.kind == kind}
            unknown = [column for column in columns if column not in known]
            fitting = known | self._first_fitting(rows, unknown, readings, guessing=False)
            for column in columns:
                reading = fitting.get(column) or self._reading_if_empty(rows, column, readings)
                self._refuse_if_ambiguous(rows, column, reading)
                text = macros._text(macros._quote(column))
                text = text if self.is_trimmed else f"({macros._trimmed(text)})"
                self._conversions[column, kind] = macros._read_as(text, reading, is_checked=True)
        return {column: self._conversions[column, kind] for column, kind in wanted.items()}

    def _guessed_readings(self) -> list[Reading]:
        readings = [reading for kind in _GUESSED_KINDS for reading in self._readings(kind)]
        readings.remove(Reading("boolean", "loose"))
        # Otherwise 1.234 could pass for a whole number where the point is the usual mark.
        return sorted(readings, key=lambda reading: reading.spelling == self._unusual_mark())

    def _unusual_mark(self) -> str:
        return "." if self.usual_mark == "," else ","

    def _readings(self, kind: Kind) -> list[Reading]:
        """The readings that the options allow, the likeliest first."""
        if kind in TIMES:
            zoned = "instant" if self.options.timezone else "local"
            spellings = ["plain", zoned, *_DAY_ORDERS[self.options.dayfirst]]
        elif kind in ("boolean", "list"):
            spellings = ["plain", "loose"] if kind == "boolean" else ["plain"]
        else:
            usual = [","] if self.usual_mark == "," else ["plain", "."]
            spellings = usual if self.options.decimal else [*usual, self._unusual_mark()]
        return [Reading(kind, spelling) for spelling in spellings]

    def _misfits(
        self, rows: str, columns: list[str], readings: list[Reading], guessing: bool
    ) -> dict[str, dict[Reading, str | None]]:
        """For each column that has values, and each reading, a value that does not fit."""
        found = self.plan.fetch(self.plan.macros._misfits(rows, columns, readings, guessing))
        return {columns[place]: dict(zip(readings, rest, strict=True)) for place, *rest in found}

    def _first_fitting(
        self, rows: str, columns: list[str], readings: list[Reading], *, guessing: bool
    ) -> dict[str, Reading]:
        """Leaves out the columns that no reading fits, and those without values."""
        fitting: dict[str, Reading] = {}
        first_rows = f"(select * from {rows} as source limit {_SAMPLE_ROWS})"
        # The readings of times are slow to plan, so they wait for a column that is no number.
        for _, group in groupby(readings, lambda reading: reading.kind in TIMES):
            alike = list(group)
            sampled = {}
            if guessing and columns:
                sampled = self._misfits(first_rows, columns, alike, guessing)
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
        macros, kind = self.plan.macros, readings[0].kind
        for value in dict.fromkeys(reversed(misfits.values())):
            alone = f"(select {macros._literal(value)} as {macros._quote(column)})"
            if not self._first_fitting(alone, [column], readings, guessing=False):
                option = "dayfirst" if kind in TIMES else "decimal"
                check = "" if getattr(self.options, option) is None else f", or check {option}="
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
        kind, spelling = reading
        if kind in TIMES and self.options.dayfirst is None and spelling in _RIVAL_ORDERS:
            rival = Reading(kind, _RIVAL_ORDERS[spelling])
            doubt = "the day or the month may come first. Set dayfirst=True or dayfirst=False"
        elif kind in NUMBERS and self.usual_mark is None:
            rival = Reading("float", _RIVAL_MARKS[spelling])
            doubt = "the mark may set off decimals or thousands. Set decimal='.' or decimal=','"
        else:
            return
        select = self.plan.macros._disagreement(rows, column, reading, rival)
        for (value,) in self.plan.fetch(select):
            raise InputError(f"In {value!r}, as in all of the column {column!r}, {doubt}.")
