"""A user's own model, added as the manual says. The contract runs on it too."""

import os
import subprocess
import sys

import pytest

from engine.errors import PalateError
from engine.models.base import Model
from engine.models.registry import MODELS, entry, register
from tests.factories import documented_model, documented_source, planted

DATA = planted(photos=False)


@pytest.fixture(autouse=True)
def forget():
    before = set(MODELS)
    yield
    for name in MODELS.keys() - before:
        del MODELS[name]


@pytest.fixture
def python(tmp_path):
    """Runs Python where a package is installed that declares the example, and two faulty entry points."""
    site = tmp_path / "site"
    (info := site / "my_models-1.0.dist-info").mkdir(parents=True)
    (site / "my_models.py").write_text(documented_source(), encoding="utf-8")
    (info / "METADATA").write_text("Name: my-models\nVersion: 1.0\n")
    points = ["lightest = my_models:Lightest", "broken = my_models:Missing", "ease = my_models:Lightest"]
    (info / "entry_points.txt").write_text("\n".join(["[palate.models]", *points]))

    def run(*arguments):
        env = {**os.environ, "PYTHONPATH": os.pathsep.join([str(site), *sys.path])}
        return subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)

    return run


def test_a_registered_model_is_trained_evaluated_and_audited(workspace):
    register("lightest", documented_model())
    workspace.add("clubs", DATA)
    workspace.train("clubs", "lightest")
    recommender = workspace.load("clubs", "lightest")
    listed = recommender.recommend("1", k=3)["item_id"].tolist()
    assert listed == ["0", "4", "8"]
    assert 0 < recommender.evaluate().estimate("ndcg@10").mean < 0.5
    assert len(recommender.audit().users()) == DATA.n_users


def test_the_manuals_model_with_settings_learns(workspace):
    exec(documented_source("own-model.md"), names := {"__name__": "mine"})
    register("mine", names["Pairs"], label="My pairs")
    workspace.add("clubs", DATA)
    recommender = workspace.train("clubs", "mine", width=8, epochs=10)
    assert recommender.checkpoint.spec.label.startswith("My pairs")
    assert workspace.load("clubs", "mine", width=8, epochs=10).evaluate().estimate("ndcg@10").mean > 0.5


def test_commands_see_an_entry_point(workspace, python):
    workspace.add("clubs", DATA)
    trained = python("-m", "engine.cli", "train", "clubs", "--model", "lightest")
    assert trained.returncode == 0, trained.stderr
    assert "Palate has a model called 'ease' already" in trained.stderr
    register("lightest", documented_model())
    assert workspace.load("clubs", "lightest").checkpoint.spec.model == "lightest"


def test_help_names_an_entry_point_without_importing_it(python):
    helped = python("-X", "importtime", "-m", "engine.cli", "train", "--help")
    assert "lightest" in helped.stdout
    assert " torch\n" not in helped.stderr and " my_models\n" not in helped.stderr


def test_an_entry_point_that_does_not_load_is_named(python):
    failed = python("-c", "from engine.models.registry import entry; entry('broken').model")
    assert "PalateError: The model Missing cannot be loaded from my_models:Missing" in failed.stderr


@pytest.mark.parametrize(
    ("name", "model", "message"),
    [
        ("ease", entry("ease").model, "already"),
        ("My model", entry("ease").model, "cannot be called"),
        ("mine", dict, "not a subclass"),
        ("mine", type("Half", (Model,), {}), "must define fit, scorer"),
    ],
)
def test_a_wrong_registration_is_refused(name, model, message):
    with pytest.raises(PalateError, match=message):
        register(name, model)
    assert "mine" not in MODELS
