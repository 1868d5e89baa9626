"""Fetching, against a server on loopback that stands in for the publishers."""

import os
import shutil
from types import SimpleNamespace

import pytest
from kagglehub.clients import build_kaggle_client
from kagglesdk.datasets.types.dataset_api_service import ApiDownloadDatasetRequest

from engine.api.fetching import downloaded
from engine.data import photos, transfer
from engine.data.publishers import PUBLISHED
from engine.errors import PalateError
from engine.progress import silent
from engine.store.leftovers import clear_leftovers
from tests.data.published import ALLRECIPES, MOVIELENS_1M
from tests.workspace.publisher import publishing, zipped

ARCHIVE = "foodrecsysv1/archive.zip"


@pytest.fixture
def publisher(monkeypatch, tmp_path):
    with publishing(monkeypatch, tmp_path) as server:
        server.pauses = []
        monkeypatch.setattr(transfer, "time", SimpleNamespace(sleep=server.pauses.append))
        monkeypatch.setattr(photos, "network", no_weights)
        yield server


def no_weights(name):
    raise photos.NoWeightsError("No weights")


def kept(workspace):
    return [path for path in workspace.home.glob("downloads/*/**/*") if path.is_file()]


@pytest.mark.parametrize(("key", "rows"), [("allrecipes", 4), ("foodcom", 2), ("ml-1m", 2), ("filmtrust", 3)])
def test_it_imports_with_the_credit_and_leaves_no_download(workspace, publisher, capsys, key, rows):
    stored = workspace.fetch(key)
    assert (stored.name, stored.n_rows) == (key, rows)
    assert PUBLISHED[key].terms in stored.notes[0] and f"{PUBLISHED[key].label} format" in stored.notes[1]
    assert stored.picture(0).exists() == (key == "allrecipes")
    assert not capsys.readouterr().out and not kept(workspace)


def test_photos_come_in_one_archive_whose_size_is_said_first(workspace, publisher):
    reports = []
    workspace.fetch("allrecipes", report=reports.append)
    assert len(publisher.calls) == 1 and {name for name, _ in publisher.sent} == {ARCHIVE}
    size, first = len(publisher.files[ARCHIVE]), next(report for report in reports if report.total)
    assert (first.done, first.total, first.note) == (
        0,
        size,
        f"Downloading Allrecipes ({size / 1000:.1f} kB).",
    )


def test_without_photos_only_the_tables_are_taken(workspace, publisher):
    assert workspace.fetch("allrecipes", photos=False).n_rows == 4
    assert tuple(asked["fileName"] for _, asked, _ in publisher.calls) == PUBLISHED["allrecipes"].files


@pytest.mark.parametrize(
    "account", [{}, {"KAGGLE_API_TOKEN": "t"}, {"KAGGLE_USERNAME": "u", "KAGGLE_KEY": "k"}]
)
def test_kaggle_is_asked_as_its_own_client_asks(workspace, publisher, monkeypatch, account):
    for name, value in account.items():
        monkeypatch.setenv(name, value)
    workspace.fetch("foodcom")
    request = ApiDownloadDatasetRequest()
    request.owner_slug, request.dataset_slug = PUBLISHED["foodcom"].address.split("/")
    request.file_name = "RAW_recipes.csv"
    with build_kaggle_client() as client:
        client.datasets.dataset_api_client.download_dataset(request).close()
    assert publisher.calls[-2] == publisher.calls[-1] and bool(publisher.calls[-1][2]) == bool(account)


@pytest.mark.parametrize("fault", ["drop", "stall"])
def test_a_broken_connection_resumes_by_itself(workspace, publisher, monkeypatch, fault):
    monkeypatch.setattr(transfer, "SECONDS_TO_ANSWER", 0.5)
    publisher.faults = [None, fault]
    assert workspace.fetch("allrecipes").picture(0).exists()
    assert publisher.sent[-1][1] > 200_000


@pytest.mark.parametrize("then", ["as it was", "no range", "a new version"])
def test_the_next_try_resumes_only_the_same_file(workspace, publisher, then):
    publisher.faults = [None, "drop", 403]
    with pytest.raises(PalateError, match=r"403.*KAGGLE_API_TOKEN.*is kept in"):
        workspace.fetch("allrecipes")
    publisher.faults = [None, "no range"] * (then == "no range")
    if then == "a new version":
        publisher.files[ARCHIVE] = zipped({"raw-data-images/2.jpg": bytes(700_000)} | ALLRECIPES)
    assert workspace.fetch("allrecipes").n_rows == 4
    assert (publisher.sent[-1][1] > 0) == (then == "as it was")


@pytest.mark.parametrize("where", ["api_faults", "faults"])
def test_a_silent_server_times_out(workspace, publisher, monkeypatch, where):
    monkeypatch.setattr(transfer, "SECONDS_TO_ANSWER", 0.2)
    setattr(publisher, where, ["silence"])
    with pytest.raises(PalateError, match="sent nothing for"):
        workspace.fetch("allrecipes")


def test_a_download_that_keeps_stalling_gives_up(workspace, publisher, monkeypatch):
    monkeypatch.setattr(transfer, "SECONDS_TO_ANSWER", 0.2)
    publisher.faults = [None] + ["stall"] * 9
    with pytest.raises(PalateError, match="sent nothing for"):
        workspace.fetch("filmtrust")
    assert publisher.pauses == [1, 2, 4, 8]


def test_it_waits_as_long_as_a_429_asks(workspace, publisher):
    publisher.api_faults, publisher.faults, publisher.retry_after = [429], [None, 429, 503], 30
    assert workspace.fetch("allrecipes").n_rows == 4
    assert publisher.pauses == [30, 30, 2]


@pytest.mark.parametrize(("asked", "calls", "wait"), [(3600, 1, "60 min"), ("soon", 5, "a while")])
def test_a_lasting_429_is_named(workspace, publisher, asked, calls, wait):
    publisher.api_faults, publisher.retry_after = [429] * 9, asked
    with pytest.raises(PalateError, match=f"too many requests: wait {wait}"):
        workspace.fetch("allrecipes")
    assert len(publisher.calls) == calls


@pytest.mark.parametrize("key", ["allrecipes", "foodcom", "ml-1m", "filmtrust"])
@pytest.mark.parametrize(("fault", "cause"), [("damage", "thrown away"), ("page", "sent a page")])
def test_a_bad_download_is_not_kept_and_the_next_try_works(workspace, publisher, key, fault, cause):
    publisher.faults = [fault] * 9
    with pytest.raises(PalateError, match=cause):
        workspace.fetch(key)
    assert not kept(workspace) and key not in workspace.names()
    publisher.faults = []
    assert workspace.fetch(key).name == key


def test_a_sound_zip_that_is_not_the_published_one_is_refused(workspace, publisher):
    publisher.files["ml-1m.zip"] = zipped(MOVIELENS_1M | {"ml-1m/README": "Another edition"})
    with pytest.raises(PalateError, match="not the published file"):
        workspace.fetch("ml-1m")


def test_a_stopped_import_does_not_download_again(workspace, publisher):
    def interrupt(progress):
        if not progress.stage.startswith(("Asking", "Downloading")):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workspace.fetch("allrecipes", report=interrupt)
    publisher.faults = [None, 404]
    assert workspace.fetch("allrecipes").picture(0).exists()


def test_a_download_is_no_leftover_while_it_is_imported(workspace, publisher):
    publisher.faults = [None, "drop", 403]
    with pytest.raises(PalateError, match="403"):
        workspace.fetch("allrecipes")
    [folder] = workspace.home.glob("downloads/*/")
    os.utime(folder, (0, 0))
    with downloaded(workspace.home, "allrecipes", True, silent) as path:
        clear_leftovers(workspace.home)
        assert path.exists()


def test_a_disk_that_is_too_small_is_named_before_the_download(workspace, publisher, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(PalateError, match=r"a download of 60\d.\d kB.* has 1.0 kB free"):
        workspace.fetch("allrecipes")
    assert not kept(workspace)


@pytest.mark.parametrize(("key", "file"), [("foodcom", "RAW_recipes.csv"), ("ml-100k", "ml-100k.zip")])
def test_offline_it_says_at_once_what_to_download_and_how_to_import_it(workspace, publisher, key, file):
    publisher.shutdown()
    publisher.server_close()
    with pytest.raises(PalateError, match=rf"{file}.*palate import .* --name {key}"):
        workspace.fetch(key)
    assert key not in workspace.names() and not publisher.pauses


def test_a_taken_name_is_refused_before_any_download(workspace, publisher):
    workspace.fetch("filmtrust", "ml-1m")
    with pytest.raises(PalateError, match="already exists"):
        workspace.fetch("ml-1m")
    assert {name for name, _ in publisher.sent} == {"filmtrust.zip"}
