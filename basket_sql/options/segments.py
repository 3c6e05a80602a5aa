"""The options of Segments and its methods.

After a change here, list the option in its methods, and in public.sql and segments.yml for dbt.
Values are checked in queries/macros/run/segments/, which every route shares.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal, get_args

from basket_sql.core.errors import unknown
from basket_sql.options.declaration import Declaration, option

Names = str | Iterable[str] | None
Rule = int | str | Iterable[float] | Mapping[str, float]
Bins = int | Mapping[str, Rule] | None
# A segment that is itself named "population" or "rest" is given in a list.
Against = str | float | Decimal | date | Sequence[Any]
Missing = Literal["omit", "bin"]
BinFigure = Literal["members", "share", "log_ratio", "contribution"]
AttributeFigure = Literal["kld", "strength", "kld_reverse", "psi", "js", "p_value", "coverage"]


@dataclass(frozen=True, kw_only=True)
class PopulationOptions(Declaration):
    """Which rows are counted, and for how much."""

    weight: str | None = option(
        None, "A column of weights, such as spend or a survey's weights.", metavar="COLUMN"
    )
    count: str | None = option(
        None, "A column that says how many customers each row stands for.", metavar="COLUMN"
    )
    where: str | None = option(None, "Keep only the rows that meet this condition.", metavar="SQL")
    fold_case: bool = option(False, "Count segments and categories that differ in case as one.")
    max_segments: int = option(1_000, "Refuse a column with more segments than this.")


@dataclass(frozen=True, kw_only=True)
class _TableOptions(Declaration):
    """How attributes are binned, and with whom a segment is compared."""

    bins: Bins = option(
        None,
        "How to bin each column: by edges ([20, 30, 40]), a width ({'width': 10}), a calendar unit "
        "('month'), one bin per value ('values') or, except in dbt, a number of quantiles (5).",
        metavar="COLUMN=BINS",
    )
    against: Against = option(
        "population",
        "The comparison group: population, rest, a segment, or several segments together.",
        metavar="GROUP",
    )
    smoothing: float = option(0.5, "The members to add to each bin of a group with an empty bin.")
    max_categories: int = option(50, "Pool all but this many of the commonest categories.")
    missing: Missing = option(
        "omit",
        "What to do with missing values: omit them from an attribute's shares, or make them a bin.",
    )


@dataclass(frozen=True, kw_only=True)
class ComparisonOptions(_TableOptions):
    attributes: Names = option(
        None,
        "The columns to compare. Python and the command default to all that are suitable.",
        metavar="COLUMNS",
        flags="-a --attributes --attribute",
    )


@dataclass(frozen=True, kw_only=True)
class BinMatrixOptions(_TableOptions):
    values: BinFigure = option("members", "The column of the distribution to show.")

    def __post_init__(self) -> None:
        if self.values not in get_args(BinFigure):
            raise unknown("figure", self.values, get_args(BinFigure))


@dataclass(frozen=True, kw_only=True)
class AttributeMatrixOptions(ComparisonOptions):
    values: AttributeFigure = option("kld", "The column of the divergence table to show.")

    def __post_init__(self) -> None:
        if self.values not in get_args(AttributeFigure):
            raise unknown("figure", self.values, get_args(AttributeFigure))
