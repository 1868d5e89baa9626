"""What one release stored, the next must open and choose."""

import json
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from engine import PalateError, Workspace
from engine.cli.options import options_for
from engine.models.baselines import config as baselines
from engine.store import checkpoint_store
from engine.store.files import FORMAT
from tests.factories import planted
from tests.workspace.victims import finish, killed_at_every_step, start

# Written by Palate 0.1 from `planted` data, with the lists that it gave. Never write it again: when the
# format changes, add a folder for the new one.
FORMAT_1 = Path(__file__).with_name("format-1")
LISTS = pd.read_parquet(FORMAT_1 / "lists.parquet")
COLUMNS = ["user_id", "rank", "item_id"]


@pytest.fixture
def released(workspace):
    shutil.copytree(FORMAT_1, workspace.home)
    return workspace


def formats(workspace):
    return {
        json.loads(path.read_text())["format"] for path in workspace.home.glob("datasets/clubs/**/*.json")
    }


@pytest.mark.parametrize("key", LISTS["key"].unique())
def test_a_format_1_checkpoint_is_found_by_its_options_and_key_and_gives_its_lists(released, key):
    then = LISTS[LISTS["key"] == key].reset_index(drop=True)
    recommender = released.load(then["data"][0], device="cpu", **json.loads(then["options"][0]))
    assert recommender.key == released.load(then["data"][0], key).key == key
    now = recommender.recommend(then["user_id"].unique(), k=3, as_tested=True)
    pd.testing.assert_frame_equal(now[COLUMNS], then[COLUMNS], check_dtype=False)
    assert now["score"].tolist() == pytest.approx(then["score"].tolist(), abs=1e-4)


def test_what_was_trained_on_the_released_demo_is_found_by_its_key_under_the_name_demo(released):
    assert released.load("demo", "mfbpr-b301a1ef5d7c").key == "mfbpr-b301a1ef5d7c"


def test_list_prints_options_that_can_be_pasted(released):
    for checkpoint in released.checkpoints("clubs"):
        words = shlex.split(options_for(checkpoint), comments=True)
        assert not checkpoint.has_earlier_defaults or words == ["--model", checkpoint.key]


@pytest.mark.parametrize("setting", [{"l2": 5.0}, {"smoothing": 0.1}, {"patience": 3}])
def test_checkpoints_that_differ_only_in_a_retired_setting_stay_apart(released, setting, tmp_path):
    then = LISTS[LISTS["key"].str.startswith("schgn") & ~LISTS["options"].str.contains("paper")].iloc[0]
    [folder] = released.home.glob(f"datasets/clubs/checkpoints/*/{then['key']}")
    other = shutil.copytree(folder, folder.with_name("schgn-000000000000")) / "checkpoint.json"
    manifest, options = json.loads(other.read_text()), json.loads(then["options"])
    other.write_text(json.dumps(manifest | {"settings": manifest["settings"] | setting}))
    released.export("clubs", tmp_path / "clubs.zip")
    released.import_data(tmp_path / "clubs.zip", "copy")
    for name in ("clubs", "copy"):
        assert released.load(name, **options).key == then["key"]
        assert released.load(name, **options | setting).key == "schgn-000000000000"
        assert len({checkpoint.spec for checkpoint in released.checkpoints(name)}) == 10


def test_stored_low_ratings_keep_their_meaning(released):
    data = released.dataset("clubs")
    assert data.rows["rating"].min() == 1 and data.liked.nnz == len(data.rows)
    assert released.listing().problems == [] and formats(released) == {FORMAT}


def test_a_killed_migration_runs_again(released):
    deaths = 0
    for after in killed_at_every_step(released, "stored", "clubs", every=4):
        deaths += 1
        problems = []
        assert len(after.checkpoints("clubs", problems)) == 9 and not problems and formats(after) == {FORMAT}
    assert deaths >= 4


def test_format_1_opens_where_nothing_can_be_written(released):
    assert finish(start(released.home, "compare", "clubs", file_limit=0)) == 0
    assert formats(released) == {1}


def test_migrated_checkpoints_outlast_a_change_that_they_never_read(released):
    data = released.dataset("clubs")
    released.add("clubs", replace(data, users=data.users.assign(site="north")), replace=True)
    assert len(released.checkpoints("clubs")) == 9


@pytest.mark.parametrize("key", ["ease-24d3e796dad7", "schgn-5527712b2d15", "bcpmlp-fedcc006da14"])
def test_links_to_the_released_demo_resolve(workspace, key):
    assert workspace.load("demo", key).kind == key.partition("-")[0]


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
        monkeypatch.setattr(baselines, "EaseConfig", config)
        checkpoint_store._read_unchanged.cache_clear()
        return old

    return to


def test_a_new_setting_loses_neither_checkpoint_nor_results(workspace, upgrade):
    old = upgrade(WithNewSetting)
    for found in (workspace.load("clubs", "ease"), workspace.train("clubs", "ease")):
        assert found.key == old.key and found.is_evaluated(old.evaluate().protocol) and not found.notes
    assert workspace.context("clubs").find(workspace.spec("clubs", "ease", shrinkage=1)) is None


def test_after_a_change_of_default_the_same_options_find_it_and_say_so(workspace, upgrade):
    old = upgrade(WithNewDefault)
    found = workspace.load("clubs", "ease")
    assert found.key == old.key and "earlier defaults" in found.notes[0] and "earlier defaults" in found.label
    with pytest.raises(PalateError, match="no checkpoint"):
        workspace.load("clubs", "ease", l2=7)
    new = workspace.train("clubs", "ease")
    assert workspace.load("clubs", "ease").key == new.key != old.key == workspace.load("clubs", old.key).key


def test_a_damaged_older_checkpoint_gives_way_to_its_retraining(workspace, upgrade):
    old = upgrade(WithNewSetting)
    (old.checkpoint.folder / "weights.safetensors").write_bytes(b"")
    mended = workspace.train("clubs", "ease")
    assert [found.key for found in workspace.checkpoints("clubs")] == [mended.key] != [old.key]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"settings": {"shrinkage": 1}}, "another release"),
        ({"model": "mine"}, "register"),
        ({"seconds": "x"}, "seconds"),
        ({"valid": {"ndcg@10": []}}, "valid"),
        ({"curve": [{"epoch": "one"}]}, "curve"),
        ({"notes": 3}, "notes"),
        ({"model": "bcpmlp", "settings": {"without": 3}}, "without cannot be 3"),
        ({"model": "schgn", "settings": {"without": None}}, "without cannot be None"),
    ],
)
def test_a_checkpoint_that_cannot_be_read_is_named_and_the_rest_opens(workspace, change, cause):
    workspace.add("clubs", planted())
    workspace.train("clubs", "popularity")
    path = workspace.train("clubs", "ease").checkpoint.folder / "checkpoint.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    checkpoint_store._read_unchanged.cache_clear()
    [problem] = Workspace(workspace.home).listing().problems
    assert str(path) in problem and cause in problem and len(workspace.checkpoints("clubs")) == 1
