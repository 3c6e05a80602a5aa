"""A regression for noisy outcomes: small trees, on top of a linear trend if that helps."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import RidgeCV

from basket_sql.experiments.threads import threads_for
from basket_sql.portable.conversion import to_step
from basket_sql.portable.steps import Array, Linear, Step, Sum

_FEWEST_ROWS = 100
_BINS = 32


def constant(value: float, columns: int) -> Step:
    zeros = np.zeros(columns)
    return Linear(zeros, zeros, zeros, zeros, float(value))


def regression(features: Array, target: Array, weights: Array) -> Step:
    """Both parts are tuned on the rows given, and stay flat where those show nothing."""
    if len(target) < _FEWEST_ROWS:
        mean = np.average(target, weights=weights) if len(target) else 0
        return constant(mean, features.shape[1])
    features, weights = without_empty_columns(features), weights / weights.mean()
    with threads_for(len(target)):
        trend = _trend(features, target, weights)
        coarse = np.column_stack([_to_nearest_quantile(column) for column in features.T])
        on_trend = boosted_trees(coarse, target - trend.predict(features), weights)
        alone = boosted_trees(coarse, target, weights)
    if alone.validation_score_[-1] > on_trend.validation_score_[-1]:
        return to_step(alone)
    return Sum([trend, to_step(on_trend)])


def boosted_trees(features: Array, target: Array, weights: Array | None = None) -> Any:
    """Small trees with large leaves, added for as long as they help on a fifth of the rows."""
    trees = HistGradientBoostingRegressor(
        learning_rate=0.15,
        max_leaf_nodes=6,
        min_samples_leaf=max(20, len(target) // 100),
        max_bins=_BINS,
        l2_regularization=300,
        early_stopping=True,
        validation_fraction=0.2,
        n_iter_no_change=10,
        random_state=0,
    )
    return trees.fit(features, target, sample_weight=weights)


def _to_nearest_quantile(column: Array) -> Array:
    """Left to scikit-learn, binning weighted rows takes several times as long as the trees."""
    levels = np.unique(np.nanquantile(column, np.linspace(0, 1, _BINS), method="nearest"))
    nearest = np.searchsorted((levels[:-1] + levels[1:]) / 2, column)
    return np.where(np.isnan(column), np.nan, levels[nearest])


def _trend(features: Array, target: Array, weights: Array) -> Linear:
    """Ridge regression. Features are cut off at their extremes, so that no outlier sets a slope."""
    low, fill, high = np.nanquantile(features, [0.005, 0.5, 0.995], axis=0)
    bounded = np.clip(np.where(np.isnan(features), fill, features), low, high)
    scale = np.where(high > low, bounded.std(axis=0), 1)
    centred = (bounded - fill) / scale
    ridge = RidgeCV(len(target) * np.logspace(-3, 3, 13)).fit(centred, target, weights)
    slopes = ridge.coef_ / scale
    return Linear(fill, low, high, slopes, float(ridge.intercept_ - fill @ slopes))


def without_empty_columns(features: Array) -> Array:
    """Boosting refuses a column with no value at all, such as income in a profile without it."""
    is_empty = np.isnan(features).all(axis=0)
    return np.where(is_empty, 0, features) if is_empty.any() else features
