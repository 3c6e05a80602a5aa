"""A built-in pipeline as it is saved: for each step, what it learnt and how to fit it anew."""

import json
from inspect import signature
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.pipeline import Pipeline

from basket_sql.core.errors import InputError
from basket_sql.offers.estimators import BUILT_IN_CLASSES
from basket_sql.portable.conversion import NotPortableError, to_step
from basket_sql.portable.skops_files import kind_of
from basket_sql.portable.steps import Array, Step

_CLASSES = {each.__name__: each for each in BUILT_IN_CLASSES}
# scikit-learn's defaults for a setting that it is about to change.
_PLACEHOLDERS = ("deprecated", "warn")

# A step's name in the pipeline, what it learnt, and its class and settings as JSON.
Part = tuple[str, Step, Any]


class _Restored(BaseEstimator):  # type: ignore[misc]
    """Predicts from arrays. Its clone is the unfitted estimator that it stands for."""

    def __init__(self, learnt: Step, unfitted: Any) -> None:
        self.learnt = learnt
        self.unfitted = unfitted

    def fit(self, features: Array, outcome: Array, **more: Array) -> Self:
        self.learnt = to_step(clone(self).fit(features, outcome, **more))
        return self

    def __sklearn_clone__(self) -> Any:
        try:
            return _built(self.unfitted)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The saved model's settings cannot be fitted anew ({error}). Train it again."
            ) from error

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """It has no settings of its own, and its arrays would swamp a printed pipeline."""
        return {}

    def _apply(self, features: Any) -> Array:
        rows = np.asarray(features, dtype=float)
        if rows.ndim != 2 or rows.shape[1] != self.n_features_in_:
            raise InputError(f"The model takes rows of {self.n_features_in_} features.")
        return self.learnt.predict(rows)


class RestoredTransformer(TransformerMixin, _Restored):  # type: ignore[misc]
    def transform(self, features: Any) -> Array:
        return self._apply(features)


class RestoredClassifier(ClassifierMixin, _Restored):  # type: ignore[misc]
    classes_ = np.array([False, True])

    def predict_proba(self, features: Any) -> Array:
        chance = self._apply(features)
        return np.column_stack([1 - chance, chance])

    def predict(self, features: Any) -> Array:
        return self._apply(features) > 0.5


def parts_of(pipeline: Any) -> list[Part]:
    """The parts of a fitted or restored pipeline, or of a record of one."""
    return [
        (name, each.learnt, each.unfitted)
        if isinstance(each, _Restored)
        else (name, to_step(each), _described(each))
        for name, each in pipeline.steps
    ]


def pipeline_of(parts: list[Part], columns: int) -> Any:
    steps = []
    for index, (name, learnt, unfitted) in enumerate(parts, 1):
        step = (RestoredTransformer if index < len(parts) else RestoredClassifier)(learnt, unfitted)
        step.n_features_in_, columns = columns, learnt.check(columns)
        steps.append((name, step))
    return Pipeline(steps)


def _described(value: Any) -> Any:
    """An estimator's class and the settings that are not its defaults, or one such setting."""
    if (kind := kind_of(value)) in _CLASSES:
        settings = {
            name: _described(setting)
            for name, parameter in signature(_CLASSES[kind]).parameters.items()
            if repr(setting := getattr(value, name, parameter.default)) != repr(parameter.default)
        }
        kept = {name: each for name, each in settings.items() if each not in _PLACEHOLDERS}
        return {"class": kind, "settings": kept}
    if isinstance(value, dict):
        return {"by_class": {str(key).lower(): _described(each) for key, each in value.items()}}
    if isinstance(value, list | tuple | set | np.ndarray):
        return [_described(each) for each in value]
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, str | int | float | None):
        return value
    raise NotPortableError


def _built(described: Any) -> Any:
    if not isinstance(described, dict):
        return described
    if "by_class" in described:
        # The keys of class_weight are classes, which JSON holds as text.
        return {json.loads(key): weight for key, weight in described["by_class"].items()}
    settings = {name: _built(each) for name, each in described["settings"].items()}
    return _CLASSES[described["class"]](**settings)
