"""Turn a fitted estimator into steps.

An estimator may be a live one or a `skops_files.Record` of one. Classifiers have two classes, and
their step gives the probability of the second.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from basket_sql.portable import steps
from basket_sql.portable.skops_files import kind_of
from basket_sql.portable.steps import Array, Chain, Logistic, Mean, Step, Trees, require
from basket_sql.portable.tree_layouts import boosted_nodes, tree_nodes


class NotPortableError(Exception):
    """No step predicts as this estimator does."""


def to_step(fitted: Any) -> Step:
    if isinstance(fitted, Step):
        return fitted
    match kind_of(fitted):
        case "SimpleImputer" if fitted.keep_empty_features and fitted.add_indicator:
            return steps.Filled(fitted.statistics_, fitted.indicator_.features_)
        case "StandardScaler" if fitted.with_mean and fitted.with_std:
            return steps.Scaled(fitted.mean_, fitted.scale_)
        case "PCA" if not fitted.whiten:
            return steps.Projected(fitted.mean_, fitted.components_)
        case "HistGradientBoostingRegressor" if fitted.loss == "squared_error":
            return _boosted(fitted)
        case "HistGradientBoostingClassifier":
            return Chain([_boosted(fitted), Logistic(1, 0)])
        case "Staged":
            use, stages = to_step(fitted.use_), [to_step(stage) for stage in fitted.stages_]
            return Mean([use, steps.Product(stages)]) if stages else use
        case "DecisionTreeClassifier":
            return _forest([fitted])
        case "RandomForestClassifier":
            return _forest(fitted.estimators_)
        case "CalibratedClassifierCV" if fitted.method == "sigmoid":
            return Mean([_calibrated(each) for each in fitted.calibrated_classifiers_])
        case "KNeighborsClassifier":
            return _neighbours(fitted)
    raise NotPortableError


def _boosted(fitted: Any) -> Trees:
    if fitted.is_categorical_ is not None or fitted.n_trees_per_iteration_ != 1:
        raise NotPortableError
    trees = [boosted_nodes(tree) | {"value": tree.nodes["value"]} for (tree,) in fitted._predictors]
    return _joined(trees, base=fitted._baseline_prediction.item(), single_precision=False)


def _forest(members: Sequence[Any]) -> Trees:
    trees = [tree_nodes(each.tree_) | {"value": _class_shares(each)[:, 1]} for each in members]
    return _joined(trees, divisor=len(trees))


def _calibrated(fitted: Any) -> Step:
    boosted, (sigmoid,) = fitted.estimator, fitted.calibrators
    if kind_of(boosted) != "AdaBoostClassifier":
        raise NotPortableError
    # Boosting that stops early has fewer trees than weights. A vote counts for one class and
    # against the other, so it moves their difference by twice its weight.
    trees = []
    for member, weight in zip(boosted.estimators_, boosted.estimator_weights_, strict=False):
        votes = np.where(_class_shares(member).argmax(axis=1), 2 * weight, -2 * weight)
        trees.append(tree_nodes(member.tree_) | {"value": votes})
    score = _joined(trees, divisor=float(boosted.estimator_weights_.sum()))
    return Chain([score, Logistic(-float(sigmoid.a_), -float(sigmoid.b_))])


def _class_shares(member: Any) -> Array:
    if kind_of(member) != "DecisionTreeClassifier" or len(member.classes_) != 2:
        raise NotPortableError
    values: Array = member.tree_.__getstate__()["values"]
    require(values.shape[1:] == (1, 2), "a tree is misshapen")
    return values[:, 0]


def _joined(
    trees: Sequence[dict[str, Array]],
    base: float = 0,
    divisor: float = 1,
    single_precision: bool = True,
) -> Trees:
    nodes = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
    sizes = np.array([len(tree["left"]) for tree in trees])
    return Trees(sizes, **nodes, base=base, divisor=divisor, single_precision=single_precision)


def _neighbours(fitted: Any) -> Step:
    is_named = isinstance(fitted.metric, str) and isinstance(fitted.weights, str | None)
    if not is_named or fitted.metric_params or len(fitted.classes_) != 2:
        raise NotPortableError
    return steps.Neighbours(
        fitted._fit_X,
        fitted._y,
        int(fitted.n_neighbors),
        fitted.weights or "uniform",
        fitted.metric,
        float(fitted.p),
        fitted._fit_method,
        int(fitted.leaf_size),
    )
