"""Nothing outside the source is opened, and what is too large is refused."""

import gzip
import zipfile

import pandas as pd
import pytest

from engine.data import limits
from engine.data.export import to_csv
from engine.data.importing import read_source
from engine.errors import PalateError
from tests.data.sources import CLEAN, INTERACTIONS, photo, read, refusal, write


def with_image(path):
    return {**CLEAN, "recipes.csv": f"recipe_id,image\n2,\n1,{path}\n"}


@pytest.mark.parametrize(
    "path", ["../../secret.png", "..\\secret.png", "a/../../secret.png", "/secret.png", "C:\\a.png"]
)
def test_an_image_outside_the_folder_is_refused_with_its_row(tmp_path, path):
    message = refusal(tmp_path, with_image(path))
    assert message.startswith("recipes.csv, row 3: ") and "outside" in message


def test_a_link_out_of_the_folder_is_refused(tmp_path):
    write(tmp_path, {"secret.png": photo()})
    (write(tmp_path / "source", CLEAN) / "a.png").symlink_to(tmp_path / "secret.png")
    assert "outside" in refusal(tmp_path / "source", with_image("a.png"))


def test_an_image_url_is_counted_and_not_loaded(tmp_path):
    source = read(tmp_path, with_image("http://localhost/a.png"))
    assert not source.photos and any("URL" in note for note in source.notes)


@pytest.mark.parametrize("path", ["images/a.jpg", ".\\images\\a.jpg", "a.jpg"])
def test_an_image_inside_the_folder_is_found(tmp_path, path):
    assert read(tmp_path, {**with_image(path), "images/a.jpg": photo()}).photos == {
        0: tmp_path / "images/a.jpg"
    }


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_zip_entry_outside_the_archive_is_refused(tmp_path):
    with pytest.raises(PalateError, match=r"entry 3: '../../secret.png'"):
        read_source(zipped(tmp_path / "a.zip", {**CLEAN, "../../secret.png": photo()}))


@pytest.mark.parametrize("limit", ["ARCHIVE_BYTES", "ARCHIVE_ENTRIES", "TABLE_BYTES", "ROWS", "COLUMNS"])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(PalateError, match=r"over (the limit|1 files)"):
        read_source(zipped(tmp_path / "a.zip", CLEAN))


def test_gzip_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 10_000)
    assert "unpacked, is over" in refusal(tmp_path, {"a.csv.gz": gzip.compress(INTERACTIONS.encode() * 1000)})


def test_an_endless_cell_is_refused_with_its_row(tmp_path):
    message = refusal(tmp_path, {"a.csv": "user,item\na," + "x" * (limits.CELL_CHARACTERS + 1)})
    assert "row 2" in message and "131,072 characters" in message


def test_exported_text_cannot_run_in_a_spreadsheet():
    table = pd.DataFrame({"=name": ["=1+1", "@sum", "-1", "007", "NA"], "score": -0.5})
    assert to_csv(table).split() == [
        "'=name,score",
        "'=1+1,-0.5",
        "'@sum,-0.5",
        "-1,-0.5",
        "007,-0.5",
        "NA,-0.5",
    ]
