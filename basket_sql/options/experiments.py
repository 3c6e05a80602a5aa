"""The options of Experiment and of its model.

After a change here, list the option in its methods, and in public.sql and experiments.yml for dbt.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from numbers import Real
from typing import Any, Literal, get_args

from basket_sql.core.errors import InputError, unknown
from basket_sql.options.declaration import Declaration, option
from basket_sql.options.segments import Bins, Names

Cost = float | Mapping[Any, float]
Ranking = Literal["evidence", "uplift"]


@dataclass(frozen=True, kw_only=True)
class RowOptions(Declaration):
    where: str | None = option(None, "Keep only the rows that meet this condition.", metavar="SQL")


@dataclass(frozen=True, kw_only=True)
class ExperimentOptions(RowOptions):
    id: str | None = option(
        None, "The column of customers' ids, which must all differ.", metavar="COLUMN"
    )
    features: Names = option(
        None,
        "The columns to learn from. Name only those that were measured before the treatment.",
        metavar="COLUMNS",
    )
    margin: float = option(1, "The profit from one unit of the outcome.")
    cost: Cost = option(
        0, "What it costs to treat one customer: one amount, or one for each arm.", metavar="AMOUNT"
    )

    def __post_init__(self) -> None:
        if not _is_finite(self.margin) or not self.margin:
            raise InputError(f"margin must be a number other than 0, not {self.margin!r}.")
        for cost in self.cost.values() if isinstance(self.cost, Mapping) else [self.cost]:
            _check_amount("cost", cost)


@dataclass(frozen=True, kw_only=True)
class EffectOptions(Declaration):
    by: Names = option(
        None, "Compare the arms within each value of these columns.", metavar="COLUMNS"
    )


@dataclass(frozen=True, kw_only=True)
class BalanceOptions(Declaration):
    bins: Bins = option(None, "How to bin each feature, as for segments.", metavar="COLUMN=BINS")


@dataclass(frozen=True, kw_only=True)
class ChoiceOptions(Declaration):
    budget: float | None = option(None, "The most that the costs may add up to.", metavar="AMOUNT")
    rank_by: Ranking = option(
        "evidence",
        "evidence treats customers differently only if that is shown to pay. uplift always gives "
        "each the arm with the highest predicted profit.",
    )

    def __post_init__(self) -> None:
        if self.rank_by not in get_args(Ranking):
            raise unknown("ranking", self.rank_by, get_args(Ranking))
        if self.budget is not None:
            _check_amount("budget", self.budget)


def _is_finite(value: Any) -> bool:
    return isinstance(value, Real | Decimal) and isfinite(value)


def _check_amount(name: str, value: Any) -> None:
    if not _is_finite(value) or value < 0:
        raise InputError(f"{name} must be an amount of 0 or more, not {value!r}.")
