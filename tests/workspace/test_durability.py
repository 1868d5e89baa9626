"""Kills, full disks, races and damage lose nothing that was stored."""

import json
import os

import pytest

from engine import PalateError
from engine.store.files import lock_for
from engine.store.leftovers import clear_leftovers
from tests.data.sources import CLEAN, INTERACTIONS, write
from tests.factories import planted
from tests.workspace.victims import PROCESSES, REFUSED, finish, killed_at_every_step, start


@pytest.fixture
def kept(workspace, tmp_path):
    """A workspace with `x` and a checkpoint. `old` is its source, and `new` has one row changed."""
    workspace.import_data(write(tmp_path / "old", CLEAN), "x")
    workspace.train("x", "popularity")
    write(tmp_path / "new", {**CLEAN, "interactions.csv": INTERACTIONS.replace("4.5", "1.5")})
    return workspace


def rating(workspace):
    """Read from the disk, not from a cache."""
    return workspace.stored("x").open().rows["rating"][3]


def files(home):
    return sorted(
        str(path.relative_to(home)) for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"
    )


def test_a_killed_import_leaves_the_old_data_or_the_new(kept, tmp_path):
    seen = set()
    for after in killed_at_every_step(kept, "import_data", tmp_path / "new", "x", replace=True):
        seen.add((rating(after), len(after.checkpoints("x"))))
        clear_leftovers(after.home)
        assert len(files(after.home)) == len(files(kept.home)) and rating(after)
    assert seen == {(4.5, 1), (1.5, 0)}


def test_a_killed_training_leaves_no_checkpoint_or_a_whole_one(kept):
    deaths = 0
    for after in killed_at_every_step(kept, "train", "x", "popularity", seed=1):
        deaths += 1
        problems = []
        assert all(checkpoint.weights() for checkpoint in after.checkpoints("x", problems)) and not problems
        clear_leftovers(after.home)
        assert not list(after.home.rglob("*.partial"))
        assert len(after.train("x", "popularity", seed=1).recommend("7"))
    assert deaths >= 4


def test_a_killed_deletion_leaves_all_or_nothing(kept):
    seen = set()
    for after in killed_at_every_step(kept, "delete", "x"):
        clear_leftovers(after.home)
        seen.add(("x" in after.names(), tuple(files(after.home))))
    assert seen == {(True, tuple(files(kept.home))), (False, ())}


@pytest.mark.parametrize("room", [0, 100, 2000])
def test_a_full_disk_is_a_message_and_changes_nothing(kept, tmp_path, room):
    before = files(kept.home)
    assert (
        finish(start(kept.home, "import_data", tmp_path / "new", "x", replace=True, file_limit=room))
        == REFUSED
    )
    assert finish(start(kept.home, "train", "x", "popularity", seed=1, file_limit=room // 20)) == REFUSED
    assert files(kept.home) == before and rating(kept) == 4.5


def test_a_disk_that_fills_at_the_manifest_changes_nothing(kept, tmp_path):
    before, long = files(kept.home), ["x" * 50_000]
    process = start(
        kept.home, "import_data", tmp_path / "new", "x", replace=True, notes=long, file_limit=40_000
    )
    assert finish(process) == REFUSED and files(kept.home) == before


def race(home, *calls):
    barrier = PROCESSES.Barrier(len(calls))
    processes = [start(home, *call, barrier=barrier) for call in calls]
    return [finish(process) for process in processes]


def test_of_two_imports_under_one_name_one_is_refused(kept, tmp_path):
    kept.delete("x")
    codes = race(kept.home, ("import_data", tmp_path / "old", "x"), ("import_data", tmp_path / "new", "x"))
    assert (codes, rating(kept)) in [([0, REFUSED], 4.5), ([REFUSED, 0], 1.5)]


def test_replacing_and_training_at_once_all_succeed(kept, tmp_path):
    replace, train = ("import_data", tmp_path / "old", "x", True), ("train", "x", "ease")
    assert race(kept.home, replace, replace, train, train) == [0] * 4
    assert rating(kept) == 4.5 and len(kept.checkpoints("x")) == 2
    assert len(list(kept.home.glob("datasets/x/version-*"))) == 1


def test_replacing_needs_consent_and_shows_no_old_checkpoint(kept, tmp_path):
    with pytest.raises(PalateError, match="--replace"):
        kept.import_data(tmp_path / "new", "x")
    with pytest.raises(PalateError, match="row 7"):
        kept.import_data(write(tmp_path / "bad", {"a.csv": INTERACTIONS + "a,1,good,"}), "x", replace=True)
    assert rating(kept) == 4.5
    kept.import_data(tmp_path / "new", "x", replace=True)
    assert rating(kept) == 1.5 and not kept.checkpoints("x")


@pytest.mark.parametrize("damage", ["cut", "changed", "missing"])
@pytest.mark.parametrize("name", ["rows.parquet", "features.safetensors", "weights.safetensors"])
def test_a_damaged_file_is_named_and_can_be_mended(workspace, name, damage):
    data = planted(n_users=20)
    stored = workspace.add("x", data)
    checkpoint = workspace.train("x", "popularity").checkpoint
    [path] = workspace.home.rglob(name)
    content = bytearray(path.read_bytes())
    content[60 if name == "rows.parquet" else -3] ^= 0x10
    path.write_bytes(content if damage == "changed" else content[:-20])
    if damage == "missing":
        path.unlink()
    with pytest.raises(PalateError, match=name):
        checkpoint.load(stored.open())
    assert workspace.add("x", data, replace=True).open().n_users == 20
    assert len(workspace.train("x", "popularity").recommend("0", k=3)) == 3


@pytest.mark.parametrize("change", [{"format": 99}, {"n_users": "many"}, {"format": None}])
def test_an_unreadable_manifest_is_named_and_the_rest_still_opens(kept, tmp_path, change):
    manifest = kept.stored("x").folder / "dataset.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    before = files(manifest.parent)
    kept.import_data(tmp_path / "new", "y")
    listing = kept.listing()
    assert "y" in [stored.name for stored in listing.checkpoints] and files(manifest.parent) == before
    assert sum(str(manifest) in problem for problem in listing.problems) == 1
    if change == {"format": 99}:
        with pytest.raises(PalateError, match="Upgrade"):
            kept.import_data(tmp_path / "old", "x", replace=True)
    else:
        kept.import_data(tmp_path / "old", "x", replace=True)
        assert len(kept.checkpoints("x")) == 1


def test_leftovers_go_once_they_are_old_and_not_in_use(kept):
    names = (f"uploads/{'0' * 16}", f"uploads/{'f' * 16}", "unfinished/old", "unfinished/busy")
    folders = [write(kept.home / name, {"1.jpg": "b"}) for name in names]
    for folder in (folders[0], *folders[2:]):
        os.utime(folder, (0, 0))
    write(kept.home, {"datasets/x/.version-2.partial/a": "b"})
    with lock_for(folders[3]), lock_for(kept.home / "datasets/x/dataset.json"):
        assert finish(start(kept.home, "import_data", kept.home.with_name("old"), "y")) == 0
    assert [folder.exists() for folder in folders] == [False, True, False, True]
    assert (kept.home / "datasets/x/.version-2.partial").exists()
