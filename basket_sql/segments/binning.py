"""Choose attributes and bins from a look at the data, and spell them out for the macros."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import filterfalse
from numbers import Integral, Real
from typing import Any

from basket_sql.engines import Kind
from basket_sql.errors import InputError, LimitError
from basket_sql.plan import Plan
from basket_sql.segments.population import NUMBERS, Population, as_number

Rule = int | str | Iterable[float] | Mapping[str, float]
Bins = int | Mapping[str, Rule] | None

SAMPLE_ROWS = 100_000
MAX_EDGES = 1_000
_DEFAULT_BINS = 10
_FEW_VALUES = 12
_MANY_VALUES = 200
_TIMES = ("date", "timestamp")
_UNITS = {"day": 0, "week": 3, "month": 18, "quarter": 48, "year": math.inf}  # months spanned
_DATE_NUMBER = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\.0)?")
_ID_WORDS = {"id", "uuid", "guid", "key"}
_CODE_WORDS = {"code", "zip", "zipcode", "postcode", "phone"}


@dataclass
class Attribute:
    """A column, and its bins as the macros take them: None for categories."""

    name: str
    kind: Kind
    rule: Any = None
    left_out: str | None = None

    @property
    def read_as(self) -> Kind | None:
        return self.kind if self.kind in (*NUMBERS, *_TIMES, "boolean") else None

    @property
    def is_spelled_out(self) -> bool:
        return self.rule is not None and not isinstance(self.rule, int)


def choose_attributes(
    plan: Plan, population: Population, names: str | Iterable[str] | None, bins: Bins
) -> list[Attribute]:
    """The named columns or, with None, all of them, the unsuitable ones marked as left out."""
    source = population.source
    given = bins.items() if isinstance(bins, Mapping) else ()
    rules = {source.column(name): rule for name, rule in given}
    default = bins if isinstance(bins, int) else _DEFAULT_BINS
    if names is None:
        columns = [name for name in source.columns if name not in population.own_columns]
    else:
        columns = [source.column(name) for name in ([names] if isinstance(names, str) else names)]
    kinds = source.kinds(dict.fromkeys(columns))
    texts = [name for name in kinds if kinds[name] == "text" and rules.get(name) != "values"]
    for name, (kind, words) in source.figures_in([*filterfalse(_is_code, texts)]).items():
        kinds[name] = kind
        if words:
            plan.notice(f"Counted as missing in {name!r}: {', '.join(map(repr, words))}.")
    attributes = [_ruled(name, kind, rules.get(name)) for name, kind in kinds.items()]
    for attribute in attributes:
        if attribute.kind in ("list", "struct") and names is not None:
            raise InputError(f"{attribute.name!r} holds {attribute.kind}s, which have no bins.")
        if attribute.kind in ("list", "struct", "other") and names is None and not attribute.rule:
            attribute.left_out = "no numbers, dates or text"
    open_ones = [each for each in attributes if not each.left_out and not each.is_spelled_out]
    _settle(plan, population, open_ones, default, drop_ids=names is None)
    return attributes


def plain_bins(bins: Any) -> Any:
    """`bins` in Python's own types, from NumPy's, ranges and the like."""
    if isinstance(bins, Mapping):
        return {name: _plain_rule(name, rule) for name, rule in bins.items()}
    if bins is None or isinstance(bins, Integral):
        return _plain_rule("bins", bins)
    raise InputError("Give bins by column, as in bins={'age': [20, 30]}, or as one number.")


def _plain_rule(name: str, rule: Any) -> Any:
    if isinstance(rule, Integral):
        if not 2 <= int(rule) <= MAX_EDGES:
            raise InputError(f"Ask for 2 to {MAX_EDGES:,} bins for {name!r}, not {rule}.")
        return int(rule)
    if isinstance(rule, Mapping):
        return {key: _plain_number(value) for key, value in rule.items()}
    if isinstance(rule, Iterable) and not isinstance(rule, str):
        edges = [_plain_number(edge) for edge in rule]
        if len(edges) > MAX_EDGES:
            raise LimitError(f"{name!r} has more than {MAX_EDGES:,} edges. Give a width instead.")
        return edges
    if rule is not None and not isinstance(rule, str):
        raise InputError(f"A number of bins is whole. For a width, give {{'width': {rule}}}.")
    return rule


def _plain_number(value: Any) -> Any:
    if not isinstance(value, Real | Decimal):
        return value
    return (
        int(Decimal(str(value)))
        if float(value).is_integer() and abs(float(value)) < 1e18
        else float(value)
    )


def _ruled(name: str, kind: Kind, rule: Any) -> Attribute:
    """An attribute of the kind that its rule needs."""
    if isinstance(rule, int | list | dict):
        kind = as_number(name, kind)
    elif rule in _UNITS and kind not in _TIMES:
        if kind not in ("text", "integer"):
            raise InputError(f"{name!r} holds {kind} values, and bins by {rule} need dates.")
        kind = "timestamp"
    return Attribute(name, kind, rule)


def _settle(
    plan: Plan, population: Population, attributes: list[Attribute], bins: int, drop_ids: bool
) -> None:
    """Give each attribute its bins, or a reason to leave it out."""
    if not drop_ids:
        attributes = [each for each in attributes if each.kind in (*NUMBERS, *_TIMES)]
    if not attributes:
        return
    macros = plan.macros
    reading = population.reading({each.name: each.read_as for each in attributes})
    fraction = min(1, SAMPLE_ROWS / population.rows)
    # On a branch, so that the sample is gone afterwards and is no part of the result's SQL.
    with plan.branch() as look:
        names = [each.name for each in attributes]
        sample = look.step("segment_sample", macros._segment_sample(look, reading, names, fraction))
        profile = look.fetch(macros._segment_profile(sample, [each.kind for each in attributes]))
        for attribute, (number, distinct, present, span) in zip(attributes, profile, strict=True):
            spread = (span or 0) * fraction
            is_code = _is_code(attribute.name)
            if attribute.rule is None and drop_ids and not present and fraction == 1:
                attribute.left_out = "no numbers, dates or text"
            elif (
                attribute.rule is None and drop_ids and _is_id(attribute, distinct, present, spread)
            ):
                attribute.left_out = "like an id"
            elif attribute.kind in _TIMES:
                months = 0 if distinct <= _FEW_VALUES and attribute.kind == "date" else span or 0
                attribute.rule = next(unit for unit, most in _UNITS.items() if months <= most)
            elif attribute.rule or (
                attribute.kind in NUMBERS and distinct > min(_FEW_VALUES, bins + 2) and not is_code
            ):
                cuts = look.fetch(macros._segment_cuts(sample, number, attribute.rule or bins))
                attribute.rule = sorted({roundest(low, high) for low, high in cuts}) or None


def _last_word(name: str) -> str:
    words: list[str] = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return words[-1].lower() if words else ""


def _is_code(name: str) -> bool:
    return _last_word(name) in _ID_WORDS | _CODE_WORDS


def _is_id(attribute: Attribute, distinct: int, present: float, spread: float) -> bool:
    """`spread` is the range of an integer column, scaled down as the sample is."""
    word = _last_word(attribute.name)
    is_unique = distinct > 0.8 * present
    if word in _ID_WORDS:
        return is_unique or distinct > _MANY_VALUES
    if word in ("no", "number", "unnamed") and (
        distinct > _MANY_VALUES or distinct == present > _FEW_VALUES
    ):
        return attribute.kind in ("text", "integer")
    if attribute.kind == "text" or word in _CODE_WORDS:
        return is_unique and distinct > _FEW_VALUES
    # Amounts repeat or are spread thinly, and serial numbers do neither.
    return attribute.kind == "integer" and distinct == present > 30 and spread < 2 * distinct


def roundest(low: float, high: float) -> int | float:
    """The roundest number above `low` and up to `high`; of equally round ones, the most central."""
    if low < 0 <= high:
        return 0
    if _DATE_NUMBER.fullmatch(repr(low)) and _DATE_NUMBER.fullmatch(repr(high)):
        # Dates stored as numbers such as 20150817 are cut at the start of a year or month.
        starts = (high // 10_000 * 10_000 + 101, high // 100 * 100 + 1, high)
        return int(next(start for start in starts if start > low))
    start, end = Decimal(repr(low)), Decimal(repr(high))
    step = Decimal(10) ** max(abs(start), abs(end)).adjusted()
    while True:
        for unit in (step, step / 2):
            first, last = math.floor(start / unit) + 1, math.floor(end / unit)
            if first <= last:
                edge: int | float = _plain_number((first + last + 1) // 2 * unit)
                return edge
        step /= 10
