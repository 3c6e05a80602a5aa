"""A damaged model is refused when it is loaded, before anything walks its trees."""

import io
import json
import zipfile

import numpy as np
import pytest
from sklearn.ensemble import (
    BaggingClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)

import basket_sql as bs
from fixtures.make_models import FEATURES

OWN = {
    "forest": RandomForestClassifier(2, max_depth=4, random_state=0),
    "boosting": GradientBoostingClassifier(n_estimators=2),
    "histograms": HistGradientBoostingClassifier(max_iter=2),
    "bagging": BaggingClassifier(n_estimators=2, max_features=2, random_state=0),
}
BUILT_IN = ["gradient_boosting", "random_forest", "adaboost", "decision_tree"]
# The name of a field of the nodes in format 2, and in scikit-learn's two kinds of tree.
FIELDS = {"left": ["left", "left_child"], "feature": ["feature", "feature_idx"]}


def members(packed):
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(contents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_npy(array):
    packed = io.BytesIO()
    np.save(packed, array)
    return packed.getvalue()


def with_a_tree_changed(packed, field, change):
    """`change` takes the first array that holds the field, and the field's own values."""
    contents = members(packed)
    if "estimators.skops" in contents:
        inner = with_a_tree_changed(contents["estimators.skops"], field, change)
        return zipped(contents | {"estimators.skops": inner})
    for name in (name for name in contents if name.endswith(".npy")):
        array = np.load(io.BytesIO(contents[name]))
        columns = [array[each] for each in FIELDS[field] if each in (array.dtype.names or ())]
        if columns or name.endswith(f"/{field}.npy"):
            return zipped(contents | {name: as_npy(change(array, [*columns, array][0]))})
    raise AssertionError("There is no tree.")


def at_the_root(value):
    def change(array, column):
        column[0] = np.array(value).astype(column.dtype)
        return array

    return change


@pytest.fixture(scope="module")
def sound(fixtures, without_rewards, tmp_path_factory):
    """The bytes of files that load."""
    folder, paths = tmp_path_factory.mktemp("sound"), {}
    for name in [*BUILT_IN, "knn_pca"]:
        paths[f"1 {name}"] = fixtures / "models" / "0.2.0_sklearn_1.9.1" / f"{name}.model"
        paths[f"2 {name}"] = folder / name
        without_rewards.load_model(paths[f"1 {name}"]).save(folder / name)
    for name, estimator in OWN.items():
        paths[f"own {name}"] = folder / name
        without_rewards.train(estimator, FEATURES).save(folder / name)
    for path in paths.values():
        without_rewards.load_model(path)
    return {name: path.read_bytes() for name, path in paths.items()}


@pytest.fixture
def assert_refused(without_rewards, tmp_path):
    def check(packed):
        (tmp_path / "model").write_bytes(packed)
        with pytest.raises(bs.InputError, match="is damaged"):
            without_rewards.load_model(tmp_path / "model")

    return check


@pytest.mark.parametrize(
    "name",
    [f"{format} {name}" for format in (1, 2) for name in BUILT_IN]
    + [f"own {each}" for each in OWN],
)
def test_a_damaged_tree_is_refused(name, sound, assert_refused):
    for field, change in [
        ("left", at_the_root(10**9)),
        ("left", at_the_root(-7)),
        ("left", at_the_root(0)),
        ("left", at_the_root(2)),
        ("feature", at_the_root(2 if name == "own bagging" else 9)),
        ("feature", at_the_root(-1)),
        ("left", lambda array, _: array[:-1]),
        ("left", lambda array, _: array[:0]),
        ("left", lambda array, _: array[None]),
    ]:
        assert_refused(with_a_tree_changed(sound[name], field, change))


def test_a_split_on_categories_that_do_not_exist_is_refused(sound, assert_refused):
    def change(nodes, _):
        nodes["is_categorical"][0] = 1
        return nodes

    assert_refused(with_a_tree_changed(sound["own histograms"], "left", change))


@pytest.mark.parametrize("name", ["2 gradient_boosting", "2 knn_pca"])
def test_any_array_of_the_wrong_shape_is_refused(name, sound, assert_refused):
    contents = members(sound[name])
    arrays = [each for each in contents if each.endswith(".npy")]
    assert len(arrays) > 5
    for each in arrays:
        shorter = np.load(io.BytesIO(contents[each]))[:-1]
        assert_refused(zipped(contents | {each: as_npy(shorter)}))


@pytest.mark.parametrize("name", ["1 decision_tree", "2 decision_tree", "own forest"])
def test_a_file_or_member_that_is_cut_short_is_refused(name, sound, assert_refused):
    assert_refused(sound[name][:-100])
    contents = members(sound[name])
    for each, content in contents.items():
        assert_refused(zipped(contents | {each: content[:-9]}))
        assert_refused(zipped({other: contents[other] for other in contents if other != each}))


def test_format_2_holds_no_pickles_and_names_no_code(sound, assert_refused):
    contents = members(sound["2 decision_tree"])
    as_objects = np.load(io.BytesIO(contents["model/value.npy"])).astype(object)
    assert_refused(zipped(contents | {"model/value.npy": as_npy(as_objects)}))
    manifest = json.loads(contents["model.json"])
    manifest["classifier"]["estimator"][-1]["learnt"] = {"step": "builtins.dict"}
    assert_refused(zipped(contents | {"model.json": json.dumps(manifest)}))
