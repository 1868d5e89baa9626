"""A checkpoint outlasts every change that its fitting never read, and travels in an export."""

import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from engine import PalateError, Workspace
from engine.data import limits
from engine.data.dataset import RatingScale, Split
from engine.models.registry import MODELS, register
from engine.store import checkpoint_store
from tests.factories import documented_model, planted
from tests.workspace.victims import REFUSED, finish, killed_at_every_step, start

DATA = planted()
TESTED = DATA.rows["split"] == Split.TEST
BOTH = {"ease", "fm"}


@pytest.fixture
def clubs(workspace):
    workspace.add("clubs", DATA)
    workspace.train("clubs", "ease").evaluate()
    workspace.train("clubs", "fm", epochs=1)
    return workspace


@pytest.mark.parametrize(
    ("change", "kept", "measured"),
    [
        ({"users": DATA.users.assign(site="north")}, BOTH, True),
        ({"items": DATA.items.assign(name="Soup", calories=5.0, price=1.0)}, BOTH, True),
        ({"image_features": DATA.image_features + np.float16(0.01)}, BOTH, True),
        ({"items": DATA.items.assign(ingredients=[["egg"]] * 48)}, {"ease"}, True),
        ({"rows": DATA.rows.drop(TESTED.idxmax())}, BOTH, False),
        ({"rows": DATA.rows.assign(rating=DATA.rows["rating"].where(TESTED, 5))}, set(), False),
        ({"scale": RatingScale(1, 5, 4)}, set(), False),
        ({"users": DATA.users.assign(user_id="u" + DATA.users["user_id"])}, set(), False),
    ],
)
def test_a_replacement_strands_only_what_read_the_change_and_says_so(clubs, change, kept, measured):
    protocol, told = clubs.load("clubs", "ease").evaluate().protocol, []
    clubs.add("clubs", replace(DATA, **change), replace=True, confirm=told.extend)
    assert {found.model for found in clubs.checkpoints("clubs")} == kept and len(told) == 2 - len(kept)
    assert not kept or clubs.load("clubs", "ease").is_evaluated(protocol) == measured


def test_without_valid_rows_a_checkpoint_depends_on_which_rows_are_one_order(workspace):
    rows = DATA.rows[DATA.rows["split"] != Split.VALID].reset_index(drop=True)
    workspace.add("clubs", replace(DATA, rows=rows.assign(order=rows.index)))
    workspace.train("clubs", "ease")
    workspace.add("clubs", replace(DATA, rows=rows.assign(order=rows.index // 2)), replace=True)
    assert workspace.checkpoints("clubs") == []


def test_a_refused_replacement_changes_nothing(clubs):
    def refuse(labels):
        raise PalateError("No")

    with pytest.raises(PalateError, match="No"):
        clubs.add("clubs", replace(DATA, rows=DATA.rows[1:]), replace=True, confirm=refuse)
    assert len(clubs.checkpoints("clubs")) == 2


def test_a_restore_reports_what_it_strands_and_not_what_its_source_once_did(clubs, tmp_path):
    clubs.add("other", DATA)
    clubs.train("other", "popularity")
    assert "EASE" in clubs.add("clubs", replace(DATA, rows=DATA.rows[1:]), replace=True).notes[-1]
    clubs.export("clubs", tmp_path / "later.zip")
    [note] = clubs.import_data(tmp_path / "later.zip", "other", replace=True).notes
    assert note.endswith(": Popularity.")


def test_nothing_is_written_back_into_a_deleted_data_set(clubs):
    stale = clubs.load("clubs", "fm", epochs=1)
    stale.recommend("0")
    clubs.delete("clubs")
    stale.evaluate()
    clubs.add("other", DATA)
    with pytest.raises(PalateError, match="deleted"):
        clubs.train("other", "ease", report=lambda _: "other" in clubs.names() and clubs.delete("other"))
    assert not [path for path in clubs.home.rglob("*.*") if path.is_file() and path.suffix != ".lock"]


def test_on_a_full_disk_compare_answers_and_sweep_says_why_not(clubs):
    assert finish(start(clubs.home, "compare", "clubs", protocol="sampled", file_limit=0)) == 0
    assert finish(start(clubs.home, "sweep", "clubs", "ease", file_limit=0)) == REFUSED


@pytest.fixture
def exported(clubs, tmp_path):
    clubs.import_lists("clubs", clubs.load("clubs", "ease").recommend(k=30, as_tested=True), "theirs")
    clubs.calibrate("clubs", "fm", "fixed", epochs=1).evaluate()
    clubs.export("clubs", tmp_path / "clubs.zip")
    return tmp_path / "clubs.zip"


def test_an_export_restores_every_recommender_with_its_lists_and_results(clubs, exported, tmp_path):
    laptop = Workspace(tmp_path / "laptop")
    laptop.import_data(exported, "copy")
    pairs = list(zip(clubs.recommenders("clubs"), laptop.recommenders("copy"), strict=True))
    protocol = clubs.load("clubs", "ease").evaluate().protocol
    for before, after in pairs:
        assert (after.key, after.is_evaluated(protocol)) == (before.key, before.is_evaluated(protocol))
        assert after.recommend().equals(before.recommend())
    assert len(pairs) == 4 and laptop.rows("copy").equals(clubs.rows("clubs"))
    with pytest.raises(PalateError, match="already exists"):
        laptop.import_data(exported, "copy")


def test_a_killed_restore_leaves_nothing_or_everything(clubs, exported):
    outcomes = {
        len(after.recommenders("copy")) if "copy" in after.names() else None
        for after in killed_at_every_step(clubs, "import_data", exported, "copy", every=7)
    }
    assert None in outcomes and outcomes <= {None, 4}


def test_a_failed_export_keeps_the_earlier_one(clubs, exported):
    whole = exported.read_bytes()
    assert finish(start(clubs.home, "export", "clubs", exported, file_limit=2000)) == REFUSED
    assert exported.read_bytes() == whole and not list(exported.parent.glob("*.partial"))


def test_an_export_obeys_the_limits_on_zips(clubs, exported, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "ARCHIVE_BYTES", 1000)
        with pytest.raises(PalateError, match="over the limit"):
            clubs.import_data(exported, "copy")
    with zipfile.ZipFile(exported, "a") as archive:
        archive.writestr("../../outside.txt", "x")
    with pytest.raises(PalateError, match="points outside"):
        clubs.import_data(exported, "copy")
    assert "copy" not in clubs.names()


def test_an_export_that_was_unzipped_or_zipped_again_restores_the_same(clubs, exported, tmp_path):
    shutil.unpack_archive(exported, tmp_path / "unzipped")
    again = shutil.make_archive(tmp_path / "again", "zip", tmp_path, "unzipped")
    for path in (tmp_path / "unzipped", again):
        clubs.import_data(path, "copy")
        assert len(clubs.recommenders("copy")) == 4 and clubs.rows("copy").equals(clubs.rows("clubs"))
        clubs.delete("copy")
    with pytest.raises(PalateError, match="restored as it was"):
        clubs.import_data(exported, "copy", split="random")


@pytest.mark.parametrize(
    ("pattern", "edit"),
    [
        ("*/rows.parquet", lambda path: DATA.rows[1:].to_parquet(path)),
        ("*/items.parquet", lambda path: DATA.items[["name"]].to_parquet(path)),
        ("checkpoints/*/*/checkpoint.json", lambda path: path.write_text("{")),
        ("checkpoints/*/*/weights.safetensors", lambda path: path.unlink()),
        ("recommenders/*/*", lambda path: path.write_text("")),
    ],
)
def test_an_edited_export_is_refused_and_not_half_restored(clubs, exported, tmp_path, pattern, edit):
    shutil.unpack_archive(exported, tmp_path / "edited")
    edit(next((tmp_path / "edited").glob(pattern)))
    with pytest.raises(PalateError, match=r"edited cannot be restored: \w.* Export it again"):
        clubs.import_data(tmp_path / "edited", "clubs", replace=True)
    assert len(clubs.recommenders("clubs")) == 4


def test_a_checkpoint_of_an_unregistered_model_is_never_lost_unsaid(clubs, tmp_path):
    register("lightest", documented_model())
    own, told = clubs.train("clubs", "lightest"), []
    protocol, entry = own.evaluate().protocol, MODELS.pop("lightest")
    checkpoint_store._read_unchanged.cache_clear()
    (clubs.load("clubs", "ease").checkpoint.folder / "checkpoint.json").write_text("{")
    [left_out] = clubs.export("clubs", tmp_path / "clubs.zip")
    clubs.import_data(tmp_path / "clubs.zip", "copy")
    clubs.add("clubs", replace(DATA, rows=DATA.rows[1:]), replace=True, confirm=told.extend)
    assert "ease-" in left_out and own.key in told
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(MODELS, "lightest", entry)
        assert clubs.load("copy", "lightest").is_evaluated(protocol)


def test_a_label_that_was_used_again_while_stranded_means_the_later_one(clubs):
    priced = replace(DATA, items=DATA.items.assign(price=np.arange(48.0)))
    clubs.add("clubs", priced, replace=True)
    clubs.calibrate("clubs", "ease", "fixed", "price")
    clubs.add("clubs", DATA, replace=True)
    clubs.calibrate("clubs", "ease", "fixed")
    clubs.add("clubs", priced, replace=True)
    assert clubs.load("clubs", "fixed").calibration.attribute == "calories"
    clubs.delete("clubs", "fixed")
    assert not clubs.context("clubs").saved()
