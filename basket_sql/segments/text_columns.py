"""Tell numbers and dates that are stored as text from categories."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from basket_sql.core.errors import InputError
from basket_sql.engines import Kind
from basket_sql.segments.population import Population
from basket_sql.sql.plan import Plan

_FIRST_ROWS = 5_000
_FEWEST_FIGURES = 13
_FEW_ODD_VALUES = 3
_FEW_ODD_CELLS = 0.1
# Of numbers and of times, the kind that can hold the other comes last.
_NUMBERS: tuple[Kind, ...] = ("integer", "float")
_TIMES: tuple[Kind, ...] = ("date", "timestamp")

# The first of these regular expressions that a cell fits names its shape. Every engine reads them.
_GAP = "[ \u00a0\u202f]"
_CURRENCY = f"(?:{_GAP}?(?:[$¢-¥₠-₿%]|usd|eur|gbp|chf){_GAP}?)?"
_GROUPS = f"(?:,[0-9]{{2}})*(?:(?:[.,'\u2019]|{_GAP})[0-9]{{3}})*"
_DIGITS = f"(?:[0-9]+{_GROUPS}(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]+)?"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_DATE = (
    "^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?"
    f"(?:[0-9]{{4}}[-./ ](?:[0-9]{{1,2}}|{_MONTH})[-./ ]{_DAY}"
    f"|{_DAY}[-./][0-9]{{1,2}}[-./]{_YEAR}"
    f"|(?:{_DAY}[-./ ]+{_MONTH}|{_MONTH}[-./ ]+{_DAY})[-./, ]+{_YEAR})"
)
_SHAPES = {
    "code": "^0[0-9]+$|^[0-9]{16}",
    "integer": "^-?[0-9]+$",
    "float": f"^[-\u2212+(]?{_CURRENCY}[-\u2212]?{_DIGITS}{_CURRENCY}[-)]?$",
    "date": f"{_DATE}$",
    "timestamp": f"{_DATE}[ t,]+[0-9]{{1,2}}:[0-9]{{2}}",
    "mixed": "[0-9]",
}


class _Shape(NamedTuple):
    """A row of the macro _text_shapes."""

    values: int
    cells: int
    commonest: int
    example: str


class _Figures(NamedTuple):
    """What most of a column of text holds, and an example of what does not fit."""

    kind: Kind
    misfit: str | None


def kinds_of_text(
    plan: Plan, population: Population, columns: list[str]
) -> tuple[dict[str, Kind], dict[str, InputError]]:
    """Of the columns that hold figures: the kinds of those that can be read, and why others cannot.

    A few words among the figures are read as missing.
    """
    found = _figures_among(plan, population, columns)
    readable = population.source.figures_in(list(found))
    kinds: dict[str, Kind] = {}
    faults: dict[str, InputError] = {}
    for column, figures in found.items():
        if column in readable:
            kinds[column], words = readable[column]
            if words:
                plan.notice(f"Counted as missing in {column!r}: {', '.join(map(repr, words))}.")
        elif plan.engine.dialect != "duckdb":
            # Only DuckDB reads text as figures, so to go on would give other rows than it does.
            raise _refusal(column, figures, "Cast the text in a SELECT, name other attributes")
        elif figures.misfit:
            faults[column] = _refusal(column, figures, "Correct such cells or leave them empty")
        else:
            # Either where= has left out the misfits, or this names an impossible figure.
            try:
                population.reading({column: figures.kind})
                kinds[column] = figures.kind
            except InputError as error:
                faults[column] = error
    return kinds, faults


def _figures_among(plan: Plan, population: Population, columns: list[str]) -> dict[str, _Figures]:
    """Those of these columns of text that hold numbers or dates, but for a few cells."""
    if not columns:
        return {}
    select = population.counted_rows(dict.fromkeys(columns))
    numbers = list(range(len(columns)))
    if population.rows > _FIRST_ROWS:
        # A column that starts with several values and no figure is spared a scan.
        first = _shapes(plan, f"({select} limit {_FIRST_ROWS})", numbers)
        numbers = [number for number in numbers if not _has_only_words(first[number])]
    shapes = _shapes(plan, f"({select})", numbers) if numbers else {}
    found = {columns[number]: _figures(each) for number, each in shapes.items()}
    # Outside text files, whole numbers that are stored as text are meant as codes.
    codes = None if population.source.is_text else _Figures("integer", None)
    return {column: figures for column, figures in found.items() if figures and figures != codes}


def _refusal(column: str, figures: _Figures, advice: str) -> InputError:
    noun = "dates" if figures.kind in _TIMES else "numbers"
    odd = f", but also {figures.misfit!r}" if figures.misfit else " as text"
    return InputError(
        f"The column {column!r} holds {noun}{odd}. {advice}, or take the column as categories "
        f"with bins={{{column!r}: 'values'}}."
    )


def _shapes(plan: Plan, rows: str, numbers: Iterable[int]) -> dict[int, dict[str, _Shape]]:
    shapes: dict[int, dict[str, _Shape]] = defaultdict(dict)
    for number, shape, *counts in plan.fetch(plan.macros._text_shapes(rows, numbers, _SHAPES)):
        shapes[number][shape] = _Shape(*counts)
    return shapes


def _has_only_words(shapes: dict[str, _Shape]) -> bool:
    values = sum(shape.values for shape in shapes.values())
    return values > 1 and shapes.keys().isdisjoint([*_NUMBERS, *_TIMES])


def _figures(shapes: dict[str, _Shape]) -> _Figures | None:
    # Several leading zeros, as in postcodes, make a column one of codes.
    if "code" in shapes and shapes["code"].values > _FEW_ODD_VALUES:
        return None
    for family in (_NUMBERS, _TIMES):
        kinds = [kind for kind in family if kind in shapes]
        # A word may stand for a missing value, so it is the last to be named as a misfit.
        others = sorted(shapes.keys() - family, key=lambda shape: (shape == "word", shape))
        odd = [shapes[shape] for shape in others]
        # One word, such as "unknown", may fill any number of cells.
        odd_cells = sum(each.cells for each in odd) - max([0, *(each.commonest for each in odd)])
        if sum(shapes[kind].values for kind in kinds) >= _FEWEST_FIGURES and (
            sum(each.values for each in odd) <= _FEW_ODD_VALUES
            or odd_cells <= _FEW_ODD_CELLS * sum(shapes[kind].cells for kind in kinds)
        ):
            return _Figures(kinds[-1], odd[0].example if odd else None)
    return None
