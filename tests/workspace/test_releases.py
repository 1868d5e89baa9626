"""What one release stored, the next must open and choose."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from engine.models.baselines import config as baselines
from engine.models.registry import MODELS
from engine.store import checkpoint_store as shelf
from tests.factories import planted

# Written by Palate 0.1 from `planted(24, 24, 5)`, with the lists that it gave. Never write it again: when
# the format changes, add a folder for the new one.
FORMAT_1 = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("model", ["schgn", "ease"])
def test_a_format_1_workspace_opens_and_scores_as_it_did(workspace, model):
    shutil.copytree(FORMAT_1, workspace.home)
    assert workspace.listing().problems == []
    [stored] = (found for found in workspace.checkpoints("clubs") if found.spec.model == model)
    recommender = workspace.load("clubs", model, "cpu", **stored.spec.changes)
    assert recommender.checkpoint.folder == stored.folder

    then = pd.read_csv(FORMAT_1 / f"{model}.csv", dtype={"user_id": "str", "item_id": "str"})
    now = then.merge(recommender.recommend(k=24), on=["user_id", "item_id"], suffixes=("", "_now"))
    assert now["score_now"].tolist() == pytest.approx(then["score"].tolist(), abs=1e-4)
    assert len(recommender.evaluate().users) == 24


class WithNewSetting(baselines.EaseConfig):
    shrinkage: float = 0.0


class WithNewDefault(baselines.EaseConfig):
    l2: float | None = 3.0


@pytest.fixture
def upgrade(workspace, monkeypatch):
    """Trains and evaluates EASE, then changes its settings as a later release might."""
    workspace.add("clubs", planted())
    old = workspace.train("clubs", "ease")
    old.evaluate()

    def to(config):
        monkeypatch.setattr(baselines, "LaterConfig", config, raising=False)
        monkeypatch.setitem(
            MODELS, "ease", replace(MODELS["ease"], config_path="baselines.config:LaterConfig")
        )
        shelf._read_unchanged.cache_clear()
        return old

    return to


def test_a_new_setting_loses_neither_checkpoint_nor_results(workspace, upgrade):
    old = upgrade(WithNewSetting)
    assert workspace.spec("clubs", "ease").key != old.checkpoint.folder.name
    for found in (workspace.load("clubs", "ease"), workspace.train("clubs", "ease")):
        assert found.checkpoint.folder == old.checkpoint.folder
        assert found.is_evaluated(old.evaluate().protocol)
    assert workspace.find("clubs", workspace.spec("clubs", "ease", shrinkage=1)) is None


def test_a_changed_default_is_chosen_by_its_old_value(workspace, upgrade):
    old = upgrade(WithNewDefault)
    [listed] = workspace.checkpoints("clubs")
    assert listed.spec.changes == {"l2": None}
    assert workspace.load("clubs", "ease", l2=None).checkpoint.folder == old.checkpoint.folder
    assert workspace.find("clubs", workspace.spec("clubs", "ease")) is None


def test_a_damaged_older_checkpoint_gives_way_to_its_retraining(workspace, upgrade):
    old = upgrade(WithNewSetting)
    (old.checkpoint.folder / "weights.safetensors").write_bytes(b"")
    mended = workspace.train("clubs", "ease").checkpoint
    assert (
        [found.folder for found in workspace.checkpoints("clubs")]
        == [mended.folder]
        != [old.checkpoint.folder]
    )


def test_a_setting_that_this_release_lacks_is_named(workspace):
    workspace.add("clubs", planted())
    path = workspace.train("clubs", "ease").checkpoint.folder / "checkpoint.json"
    manifest = json.loads(path.read_text())
    path.write_text(json.dumps({**manifest, "settings": {**manifest["settings"], "shrinkage": 1}}))
    shelf._read_unchanged.cache_clear()
    [problem] = workspace.listing().problems
    assert str(path) in problem and "shrinkage" in problem and "another release" in problem
