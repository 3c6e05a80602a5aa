"""Outcomes and arms in their usual spellings, and rows that are refused rather than dropped."""

import duckdb
import pandas as pd
import pytest

import basket_sql as bs

ROWS = {"id": [1, 2, 3, 4], "arm": ["no", "no", "a", "b"], "y": [0, 1, 1, 1], "age": [1, 2, 3, 4]}


@pytest.mark.parametrize(
    ("no", "yes"), [("no", "Yes"), ("N", "Y"), (False, True), ("FALSE", "TRUE"), (0.0, 1.0)]
)
def test_a_yes_or_no_outcome(saved, no, yes):
    rows = pd.DataFrame(ROWS | {"y": [no, yes, yes, yes]})
    for source in (rows, saved(rows.to_csv(index=False))):
        effects = bs.Experiment(source, "arm", "no", "y").effects()
        assert [*effects.df()["mean"]] == [0.5, 1, 1]
        assert effects.settings["is_yes_or_no"]


@pytest.mark.parametrize(
    ("arms", "control"),
    [
        ((0, 1), 0),
        ((0, 1), "0"),
        ((0.0, 0.5), 0.0),
        ((False, True), "False"),
        (("None", "a"), "None"),
    ],
)
def test_the_control_arm_is_found_as_it_is_written(saved, arms, control):
    rows = pd.DataFrame(ROWS | {"arm": [arms[0], arms[0], arms[1], arms[1]]})
    for source in (rows, saved(rows.to_csv(index=False))):
        campaign = bs.Experiment(source, "arm", control, "y", features="age", cost={arms[1]: 1})
        assert campaign.effects().df().effect[1] == 0.5
        assert len(campaign.balance()) == 1


def test_reading_options_and_where(saved):
    path = saved("arm;y;shop\nno;1,5;1\nno;2,5;1\né;1.002;1\né;lost;2\n".encode("cp1252"))
    effects = bs.Experiment(path, "arm", "no", "y", encoding="cp1252", where="shop = 1").effects()
    assert effects.df().effect[1] == 1_000


FAULTS = [
    ({"y": [0, None, 1, 1]}, "'y' has no number, yes or no in 1 of the rows"),
    ({"y": [0, float("inf"), 1, 1]}, "'y' has no number"),
    ({"y": ["no", "maybe", "yes", "yes"]}, "such as 'maybe'"),
    ({"y": ["12.5", "x", "3", "4"]}, "holds amounts, but also 'x'"),
    ({"arm": [None, None, "a", "b"]}, "'arm' names no arm in 2 of the rows"),
    ({"arm": ["No", "No", "a", "b"]}, "There is no arm 'no'"),
    ({"arm": ["no", "no", "a", "A"]}, "differ only in letter case"),
    ({"arm": ["no"] * 4}, "nothing to compare"),
    ({"id": [1, 2, 2, 4]}, "The id '2' is repeated"),
    ({"id": [1, 2, None, 4]}, "lacks some ids"),
]


@pytest.mark.parametrize(("change", "message"), FAULTS)
def test_a_faulty_row_is_refused_in_python_and_in_a_script(change, message):
    design = {"treatment": "arm", "control": "no", "outcome": "y", "id": "id"}
    rows = pd.DataFrame(ROWS | change)
    with pytest.raises(bs.InputError, match=message):
        bs.Experiment(rows, **design)
    with pytest.raises(duckdb.Error, match=message):
        duckdb.connect().register("t", rows).sql(bs.compile("effects", "t", **design)).fetchall()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"control": "noo"}, "Did you mean 'no'"),
        ({"outcome": "spend"}, "no column 'spend'"),
        ({"outcome": "arm"}, "different columns"),
        ({"features": ["age", "Y"]}, "'y' is the outcome"),
        ({"features": "arm"}, "'arm' is the treatment"),
        ({"cost": {"a": 1}}, "no amount for 'b'"),
        ({"cost": {"a": 1, "b": 1, "c": 1}}, "no arm 'c'"),
        ({"cost": {"a": 1, "b": 1, "no": 1}}, "has no cost"),
        ({"cost": -1}, "0 or more"),
        ({"margin": "high"}, "margin must be a number"),
        ({"where": "age > 9"}, "no customers"),
    ],
)
def test_a_bad_argument_is_refused(options, message):
    design = {"treatment": "arm", "control": "no", "outcome": "y"}
    with pytest.raises(bs.InputError, match=message):
        bs.Experiment(pd.DataFrame(ROWS), **design | options)


def test_what_a_method_cannot_do_is_refused():
    campaign = bs.Experiment(pd.DataFrame(ROWS), "arm", "no", "y")
    for method in (campaign.balance, campaign.train):
        with pytest.raises(bs.InputError, match="features="):
            method()
    with pytest.raises(bs.InputError, match="by cannot be 'y'"):
        campaign.effects(by="y")
    with pytest.raises(bs.LimitError, match="may be an id"):
        bs.Experiment(pd.DataFrame({"arm": range(99), "y": 1}), "arm", 0, "y")
