"""What Python hands to the macros. In dbt, the public macros make a record with the same fields."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class PopulationArguments:
    """`source` is a relation that is already filtered, so the macros need no `where`."""

    source: str
    segment: str
    weight: str | None
    count: str | None
    fold_case: bool
    timezone: str | None
    where: None = None


@dataclass(frozen=True)
class ComparisonArguments:
    """The options, with attributes and bins spelled out, and segments as they are stored."""

    attributes: list[str]
    bins: dict[str, Any]
    against: Any
    smoothing: float
    max_categories: int
    missing: str
