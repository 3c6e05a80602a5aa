"""Columns of any kind as a matrix of numbers, encoded alike for training and for scoring."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from basket_sql.core.errors import InputError
from basket_sql.engines import NUMBERS, TIMES, Kind
from basket_sql.portable.steps import Array
from basket_sql.sources import Source
from basket_sql.sql.plan import Plan

# A rarer value teaches nothing, and could point to a customer in a saved model.
_FEWEST_IN_A_CATEGORY = 30
_MOST_CATEGORIES = 30


@dataclass(frozen=True)
class Feature:
    """A column, read as a float, a boolean, a timestamp, or text with these categories."""

    name: str
    kind: Kind
    categories: Sequence[str] = ()

    @property
    def width(self) -> int:
        return len(self.categories) if self.kind == "text" else 1


def kinds_of(plan: Plan, source: Source, names: Iterable[str]) -> dict[str, Kind]:
    """How to read each column. A few words among figures will be read as missing."""
    kinds = source.kinds(names)
    for name, (kind, words) in source.figures_in([n for n in kinds if kinds[n] == "text"]).items():
        kinds[name] = kind
        if words:
            plan.notice(f"Counted as missing in {name!r}: {', '.join(map(repr, words))}.")
    for name, kind in kinds.items():
        if kind in ("list", "struct"):
            raise InputError(f"{name!r} holds {kind}s, and a feature is a single value.")
    return {name: "text" if kind == "other" else kind for name, kind in kinds.items()}


def read_as(plan: Plan, source: Source, wanted: dict[str, Kind]) -> dict[str, Kind]:
    """How to read a new source's columns, so that they hold what a model's features did."""
    found = kinds_of(plan, source, [name for name in wanted if wanted[name] != "text"])
    return wanted | {name: kind for name, kind in found.items() if _widest(kind) == wanted[name]}


def _widest(kind: Kind) -> Kind:
    return "float" if kind in NUMBERS else "timestamp" if kind in TIMES else kind


def learn_feature(plan: Plan, customers: str, name: str, kind: Kind) -> Feature:
    if kind != "text":
        return Feature(name, _widest(kind))
    select = plan.macros._common_values(customers, name, _FEWEST_IN_A_CATEGORY, _MOST_CATEGORIES)
    common = dict(plan.fetch(select))
    if not common:
        raise InputError(
            f"No {_FEWEST_IN_A_CATEGORY} customers share a value of {name!r}, so nothing can be "
            "learnt from it. Leave it out of features=, or correct it if it should hold numbers."
        )
    if sum(common.values()) < plan.row_count(customers) / 2:
        plan.notice(f"Most values of {name!r} are missing, or too rare to be told apart.")
    if all(re.fullmatch(r"-?[\d.,]+", category) for category in common):
        plan.notice(f"{name!r} is text, so its numbers are taken as categories, with no order.")
    return Feature(name, kind, list(common))


def encoded(plan: Plan, customers: str, features: list[Feature], numbers: range) -> Array:
    """One row for each customer with one of these numbers. NaN stands for a missing value."""
    rows = plan.arrow(plan.macros._encoded_features(customers, features, numbers[0], numbers[-1]))
    return np.column_stack([column.to_numpy() for column in rows.columns])


def columns_of(features: list[Feature]) -> dict[str, slice]:
    """Where each feature stands in the matrix."""
    ends = np.cumsum([each.width for each in features])
    return {
        each.name: slice(end - each.width, end) for each, end in zip(features, ends, strict=True)
    }
