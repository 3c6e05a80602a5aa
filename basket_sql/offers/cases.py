"""Bring rows of features from the database to scikit-learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from basket_sql.core.errors import InputError, unknown
from basket_sql.offers.data import Data
from basket_sql.portable.steps import Array
from basket_sql.sql.plan import Plan

# Counts grow with the length of a history, so a model would meet larger ones than it learnt from.
_COUNTS = (
    *("history_days", "days_no_spend", "days_0_to_5", "days_5_to_10", "days_10_to_15"),
    *("days_15_to_20", "days_over_20", "offers_received", "coupons_used", "window_days"),
    *("this_coupon_received", "this_coupon_used"),
)
# These one-hot columns repeat age, income and tenure.
_BANDS = ("age_", "income_", "joined_")
_GROUPS = {
    "all": ("behaviour", "response", "portfolio", "profile"),
    "profile": ("portfolio", "profile"),
}
_MOST_LOOKALIKES = 100
_CASES_AT_ONCE = 500_000


@dataclass(frozen=True)
class Rows:
    """Some columns of each case, and its features as a matrix with NaN for null."""

    keys: pa.Table
    features: Array

    def __getitem__(self, key: str) -> Array:
        return np.asarray(self.keys[key])

    def __len__(self) -> int:
        return len(self.features)

    def where(self, mask: Array) -> "Rows":
        return Rows(self.keys.filter(mask), self.features[mask])


class Cases:
    """Pairs of consumer and coupon, each with the features of its history up to a cutoff."""

    def __init__(self, plan: Plan, data: Data, select: Callable[[str], str]) -> None:
        """`select` gives the cases' SQL, from the name of the table of receipt outcomes."""
        self._plan = plan
        self._data = data
        outcomes = plan.macros._outcomes_step(plan, data)
        self._features = plan.macros._case_features(plan, data, outcomes, select(outcomes))

    @classmethod
    def receipts(cls, plan: Plan, data: Data, *, same_period: bool = False) -> "Cases":
        """The receipts whose outcome is known."""
        return cls(plan, data, lambda known: plan.macros._receipt_cases(data, known, same_period))

    @classmethod
    def new_offers(cls, plan: Plan, data: Data) -> "Cases":
        """Every consumer with every coupon, as of the period's end."""
        return cls(plan, data, lambda _: plan.macros._new_offer_cases(data))

    def names(self, features: str | Sequence[str]) -> list[str]:
        """The names of the features that the argument `features=` stands for."""
        if isinstance(features, str):
            if features not in _GROUPS:
                raise unknown("set of features", features, _GROUPS)
            return self.in_groups(*_GROUPS[features])
        for name in features:
            if name not in self._features["columns"]:
                raise unknown("feature", name, self._features["columns"])
        if not features:
            raise InputError("features is empty. List columns of training_set(), or give 'all'.")
        return list(features)

    def in_groups(self, *groups: str) -> list[str]:
        """The features in these groups that models use by default."""
        names = [
            name
            for group in groups
            for name in self._features["groups"][group]
            if name not in _COUNTS and not name.startswith(_BANDS)
        ]
        if "portfolio" in groups:
            lookalikes = self._plan.fetch(self._plan.macros._lookalike_coupons(self._data))
            names += [f"is_coupon_{offer_id}" for (offer_id,) in lookalikes[:_MOST_LOOKALIKES]]
        return names

    def rows(
        self, keys: Sequence[str], names: Sequence[str], consumers: tuple[int, int] | None = None
    ) -> Rows:
        """The cases in the order of their keys, of all consumers or of a range of them."""
        select = self._plan.macros._model_rows(self._features, keys, names, consumers)
        table = self._plan.arrow(select)
        features = [column.cast(pa.float64()) for column in table.columns[len(keys) :]]
        return Rows(table.select(keys), np.column_stack(features))

    def score(self, names: Sequence[str], scorer: Callable[[Rows], pa.Table]) -> pa.Table:
        """Score the cases a batch at a time, so that their features never fill the memory."""
        consumers = self._plan.row_count(self._data.all_consumers)
        step = max(1, _CASES_AT_ONCE // len(self._data.coupon_ids(self._plan)))
        batches = (
            self.rows(["consumer", "offer"], names, (first, first + step - 1))
            for first in range(1, consumers + 1, step)
        )
        return pa.concat_tables(scorer(rows) for rows in batches if len(rows))


def beside(table: pa.Table, **columns: Array) -> pa.Table:
    """The table with these columns added."""
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def folds(consumers: Array, number: int = 3) -> list[tuple[Array, Array]]:
    """Masks of the rows to fit on and the rows to predict. A consumer is never in both."""
    distinct, index = np.unique(consumers, return_inverse=True)
    fold = (np.random.default_rng(0).permutation(len(distinct)) % number)[index]
    return [(fold != held, fold == held) for held in range(number)]


def without_empty_columns(features: Array) -> Array:
    """Boosting refuses a column with no value at all, such as income in a profile without it."""
    is_empty = np.isnan(features).all(axis=0)
    return np.where(is_empty, 0, features) if is_empty.any() else features
