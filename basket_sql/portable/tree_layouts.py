"""Read and check the nodes of scikit-learn's trees, whose indices it follows without a check."""

from typing import Any

import numpy as np

from basket_sql.portable.skops_files import Record
from basket_sql.portable.steps import LEAF, Array, check_tree, require

_WORDS_IN_A_BITSET = 8


def tree_nodes(tree: Any) -> dict[str, Array]:
    """The splits of a `Tree`, under the names that `steps.Trees` gives them."""
    nodes = tree.__getstate__()["nodes"]
    return {
        "left": nodes["left_child"],
        "right": nodes["right_child"],
        "feature": nodes["feature"],
        "threshold": nodes["threshold"],
        "gap_goes_left": nodes["missing_go_to_left"] != 0,
    }


def boosted_nodes(predictor: Any) -> dict[str, Array]:
    """Likewise for a `TreePredictor`, the tree of histogram gradient boosting."""
    nodes = predictor.nodes
    return {
        "left": np.where(nodes["is_leaf"], LEAF, nodes["left"].astype(np.int64)),
        "right": np.where(nodes["is_leaf"], LEAF, nodes["right"].astype(np.int64)),
        "feature": nodes["feature_idx"],
        "threshold": nodes["num_threshold"],
        "gap_goes_left": nodes["missing_go_to_left"] != 0,
    }


def check_trees(value: Any, columns: int = 0) -> None:
    """Raise if any tree among these records is damaged. `columns` is what its owner takes."""
    if isinstance(value, Record):
        columns = getattr(value, "n_features_in_", columns)
        if value.kind == "Tree":
            _check_plain(value, columns)
        elif value.kind == "TreePredictor":
            _check_boosted(value, columns)
        elif {"estimators_", "n_trees_per_iteration_"} <= vars(value).keys():
            # Gradient boosting walks its members' trees itself, past their check of the columns.
            for stage in value.estimators_:
                require(len(stage) == value.n_trees_per_iteration_, "a tree is missing")
                for member in stage:
                    _check_plain(member.tree_, columns)
        value = vars(value)
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            check_trees(part, columns)


def _check_plain(tree: Record, columns: int) -> None:
    nodes, (_, classes, outputs) = tree_nodes(tree), tree.arguments
    check_tree(nodes["left"], nodes["right"], nodes["feature"], columns)
    require(
        tree.node_count == len(tree.nodes)
        and classes.shape == (outputs,)
        and tree.values.shape == (tree.node_count, outputs, classes.max()),
        "a tree is misshapen",
    )


def _check_boosted(predictor: Record, columns: int) -> None:
    nodes, bitsets = boosted_nodes(predictor), predictor.raw_left_cat_bitsets
    check_tree(nodes["left"], nodes["right"], nodes["feature"], columns)
    used = predictor.nodes["bitset_idx"][predictor.nodes["is_categorical"] != 0]
    require(
        bitsets.shape[1:] == (_WORDS_IN_A_BITSET,) and np.isin(used, range(len(bitsets))).all(),
        "a tree reads categories that do not exist",
    )
