"""A saved model scores as before, holds no customer, and is refused if it is not whole."""

import io
import json
import shutil
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import basket_sql as bs
from tests.experiments.campaigns import DESIGN
from tests.processes import start


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "mailing.model")
    return tmp_path / "mailing.model"


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, changed):
    contents = members(path) | changed
    with ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


def test_another_process_scores_a_new_source(model, path, fixtures):
    source = fixtures / "campaign.csv"
    arguments = ["experiment", "recommend", source, "--load", path, "--budget", 90]
    with start(*arguments, "--where", "member") as process:
        printed = pd.read_csv(io.StringIO(process.communicate()[0]))
    pd.testing.assert_frame_equal(printed, model.recommend(source, 90, where="member").df())


def test_the_tables_are_kept_and_the_customers_are_not(model, path):
    loaded = bs.load_experiment_model(path)
    for name in ("policies", "qini", "importances"):
        assert getattr(loaded, name)().arrow() == getattr(model, name)().arrow()
    assert not [name for name, content in members(path).items() if b"C0001" in content]
    with pytest.raises(bs.InputError, match="holds no customers"):
        loaded.predict()


def test_a_rare_category_is_not_saved(rows, tmp_path):
    rows.loc[:5, "channel"] = "Ann's own shop"
    bs.Experiment(rows.head(600), **DESIGN, features="channel").train().save(tmp_path / "m")
    manifest = members(tmp_path / "m")["model.json"]
    assert b"store" in manifest
    assert b"Ann" not in manifest


def test_format_1_still_opens(fixtures):
    loaded = bs.load_experiment_model(fixtures / "models/campaign_format_1.model")
    assert loaded.policies().settings["verdict"].startswith("Personalising wins")
    scored = loaded.predict(fixtures / "campaign.csv").df()
    assert [*scored.uplift[:4]] == pytest.approx([9.478606, 12.140467, 9.698498, -3.028832])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda saved: saved.update(format=2), "later basket_sql"),
        (lambda saved: saved["experiment"].update(margin="1; select 2"), "damaged"),
        (lambda saved: saved["experiment"]["advice"].update(arm="1 or true"), "damaged"),
        (lambda saved: saved["experiment"].update(features=[]), "damaged"),
        (lambda saved: saved["experiment"]["costs"].pop(), "damaged"),
    ],
)
def test_a_changed_manifest_is_refused(path, damage, message):
    manifest = json.loads(members(path)["model.json"])
    damage(manifest)
    rewrite(path, {"model.json": json.dumps(manifest)})
    with pytest.raises(bs.InputError, match=message):
        bs.load_experiment_model(path)


def test_other_files_are_refused(path, saved, fixtures):
    cut = saved(path.read_bytes()[:-99], "cut.model")
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}]))
    rewrite(path, {next(n for n in members(path) if n.endswith(".npy")): pickled.getvalue()})
    for file, message in [
        (cut, "damaged"),
        (path, "allow_pickle"),
        (path.with_name("absent"), "Cannot read"),
        (fixtures / "offers/format_1.model", "model of coupons"),
    ]:
        with pytest.raises(bs.InputError, match=message):
            bs.load_experiment_model(file)


def test_only_a_model_is_written_over(model, path, fixtures, tmp_path):
    model.save(path)
    data = shutil.copy(fixtures / "campaign.csv", tmp_path)
    loaded = bs.load_experiment_model(path)
    loaded.predict(data)
    for owner in (model, loaded):
        with pytest.raises(bs.InputError, match="an input"):
            owner.save(data)
    assert (tmp_path / "campaign.csv").read_bytes() == (fixtures / "campaign.csv").read_bytes()
