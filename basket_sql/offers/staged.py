"""A classifier of a coupon's use in stages. Saved models name it, so it may not move."""

from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from basket_sql.experiments.regression import without_empty_columns
from basket_sql.experiments.threads import side_by_side
from basket_sql.portable.steps import Array

FEWEST_OF_EACH_OUTCOME = 50


class Staged(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The mean of two estimates: P(use), and P(view) times P(use, given a view).

    Who looks at a coupon and who spends enough depend on different things, so the stages learn
    what the outcome alone blurs.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, features: Array, used: Array, viewed: Array | None = None) -> Self:
        """Without enough receipts that end at each stage, only the first estimate is made."""
        lessons = [(features, used)]
        if viewed is not None and is_mixed(viewed) and is_mixed(used[viewed]):
            lessons += [(features, viewed), (features[viewed], used[viewed])]
        jobs = [partial(self._fitted, *lesson) for lesson in lessons]
        self.use_, *self.stages_ = side_by_side(jobs, len(features))
        self.classes_ = self.use_.classes_
        return self

    def predict_proba(self, features: Array) -> Array:
        chance = self.use_.predict_proba(features)[:, 1]
        if self.stages_:
            view, use = (stage.predict_proba(features)[:, 1] for stage in self.stages_)
            chance = (chance + view * use) / 2
        return np.column_stack([1 - chance, chance])

    def predict(self, features: Array) -> Array:
        return np.asarray(self.classes_[self.predict_proba(features).argmax(axis=1)])

    def _fitted(self, features: Array, outcome: Array) -> Any:
        return clone(self.estimator).fit(without_empty_columns(features), outcome)


def is_mixed(outcome: Array) -> bool:
    """Whether there is enough of each outcome to learn from."""
    return bool(min(outcome.sum(), (~outcome).sum()) >= FEWEST_OF_EACH_OUTCOME)
