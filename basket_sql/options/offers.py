"""The options of Offers, of its methods and of its model.

Those of the feature tables are checked in queries/macros/run/offers/, which every route shares.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import isfinite
from typing import Any, Literal, get_args

from basket_sql.core.errors import InputError, unknown
from basket_sql.options.declaration import Declaration, option

# A time as the log writes it: a number, or a date.
Time = float | str | date
TimeUnit = Literal["hours", "days", "minutes", "seconds", "timestamp"]
Window = Literal["view", "valid"]
Categories = Mapping[str, Sequence[str | int]]
ModelName = Literal["gradient_boosting", "random_forest", "adaboost", "decision_tree", "knn"]
Grid = Mapping[str, Sequence[Any]]
Ranking = Literal["evidence", "expected_spend", "auc_weighted", "uplift"]


@dataclass(frozen=True, kw_only=True)
class LogOptions(Declaration):
    """How to read the portfolio, the profile and the transcript."""

    columns: Mapping[str, str | None] | None = option(
        None,
        "The column that plays each role, such as total for amount.",
        metavar="ROLE=NAME",
        flags="--column",
    )
    events: Mapping[str, str | Sequence[str] | None] | None = option(
        None,
        "The log's names for the events transaction, received, viewed and completed.",
        metavar="KIND=NAME",
        flags="--event",
    )
    time_unit: TimeUnit | None = option(
        None, "What the log's time column holds. A number is hours by default."
    )
    start: Time | None = option(None, "A time on the period's first day.", metavar="TIME")
    end: Time | None = option(None, "A time on the period's last day.", metavar="TIME")
    complete_only: bool = option(False, "Leave out consumers with incomplete profiles.")
    unknown_age: float = option(118, "The age that stands for an unknown age.")
    refunds: Literal["net", "ignore"] = option(
        "net", "Whether to subtract refunds from spend (net) or to leave them out."
    )
    extra_columns: Sequence[str] | Literal[False] | None = option(
        None,
        "The further columns of the profile and portfolio to use as features. By default, all "
        "that hold numbers or categories.",
        metavar="NAME",
        flags="--extra-column",
        off="Use no further columns.",
    )


@dataclass(frozen=True, kw_only=True)
class _Window(Declaration):
    window: Window = option(
        "view", "A window lasts the coupon's duration (view), or ends at its expiry (valid)."
    )


@dataclass(frozen=True, kw_only=True)
class ConsumerOptions(Declaration):
    consumer_id: Any = option(None, "The one consumer to show, as in the profile.", metavar="ID")


@dataclass(frozen=True, kw_only=True)
class TargetOptions(Declaration):
    wide: bool = option(False, "Give each coupon columns of its own.")
    coupons: Sequence[Any] | None = option(
        None, "The ids of the coupons that get columns in a wide table.", metavar="IDS"
    )


@dataclass(frozen=True, kw_only=True)
class SensitivityOptions(TargetOptions, _Window):
    pass


@dataclass(frozen=True, kw_only=True)
class DailyOptions(ConsumerOptions, SensitivityOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class SpendOptions(Declaration):
    bands: Sequence[float] | None = option(
        None, "The upper edges of the bands of daily spend: 5,10,15,20 by default.", metavar="EDGES"
    )


@dataclass(frozen=True, kw_only=True)
class PortfolioOptions(Declaration):
    categories: Categories | None = option(
        None,
        "The values that get one-hot columns, such as F and M for gender.",
        metavar="NAME=VALUE",
        flags="--category",
    )


@dataclass(frozen=True, kw_only=True)
class ProfileOptions(PortfolioOptions):
    age_bands: Sequence[float] | None = option(
        None, "The lower edges of the age bands, as in 30,50,70.", metavar="EDGES"
    )
    income_bands: Sequence[float] | None = option(
        None, "The lower edges of the income bands, as in 50000,80000.", metavar="EDGES"
    )


@dataclass(frozen=True, kw_only=True)
class TrainingSetOptions(ProfileOptions, SpendOptions, _Window):
    pass


@dataclass(frozen=True, kw_only=True)
class _Testing(Declaration):
    test_from: Time | None = option(
        None, "Test on the receipts from this time on: the last third by default.", metavar="TIME"
    )
    recall: float = option(0.9, "The share of uses that thresholds should catch.", metavar="SHARE")
    pca: float | None = option(None, "Keep this many components, or this share of the variance.")
    search: bool | Grid = option(False, "Tune the model's settings on the training period.")

    def __post_init__(self) -> None:
        if not 0 < self.recall <= 1:
            raise InputError(f"recall must be above 0 and at most 1, not {self.recall!r}.")
        if not (self.pca is None or 0 < self.pca < 1 or (self.pca >= 1 and self.pca % 1 == 0)):
            raise InputError("pca must be a number of components, or a share of variance below 1.")


@dataclass(frozen=True, kw_only=True)
class TrainOptions(_Testing):
    model: Any = option("gradient_boosting", "The kind of model to train.")
    features: str | Sequence[str] = option(
        "all", "What to learn from: all, profile, or columns of the training set.", metavar="NAMES"
    )
    horizon: float = option(7, "The days of spend that count towards uplift.", metavar="DAYS")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isfinite(self.horizon) and self.horizon > 0):
            raise InputError(f"horizon must be a number of days above 0, not {self.horizon!r}.")

    @property
    def name(self) -> str:
        return self.model if isinstance(self.model, str) else type(self.model).__name__


@dataclass(frozen=True, kw_only=True)
class CompareOptions(_Testing):
    models: Sequence[Any] | None = option(
        None, "The models to test: all the built-in ones by default.", flags="--model"
    )
    same_period: bool = option(
        False, "Also test on features of the whole period, to show how leakage inflates a score."
    )


@dataclass(frozen=True, kw_only=True)
class LoadOptions(Declaration):
    trusted: Sequence[str] = option((), "The types of your own estimator. Others are refused.")


@dataclass(frozen=True, kw_only=True)
class RankingOptions(Declaration):
    rank_by: Ranking = option(
        "evidence",
        "What picks each consumer's coupon: what the log shows to pay, or a score.",
    )

    def __post_init__(self) -> None:
        if self.rank_by not in get_args(Ranking):
            raise unknown("ranking", self.rank_by, get_args(Ranking))


@dataclass(frozen=True, kw_only=True)
class RecommendOptions(RankingOptions):
    budget: float | None = option(
        None, "The most that the rewards may add up to.", metavar="AMOUNT"
    )

    def __post_init__(self) -> None:
        if self.budget is not None and self.rank_by not in ("evidence", "uplift"):
            raise InputError("A budget needs rank_by='uplift', which can choose to send nothing.")
        if self.budget is not None and not (isfinite(self.budget) and self.budget >= 0):
            raise InputError(f"budget must be an amount of 0 or more, not {self.budget!r}.")
        super().__post_init__()
