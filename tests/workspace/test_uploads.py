import pytest

from engine.errors import PalateError
from engine.store.uploads import discard_upload, save_uploads


def test_an_upload_stays_in_its_folder_whatever_it_is_called(tmp_path):
    folder = save_uploads(tmp_path, [("../../a.csv", b"1"), ("C:\\x\\b.csv", b"2")])
    assert sorted(tmp_path.rglob("*.csv")) == [folder / "a.csv", folder / "b.csv"]


@pytest.mark.parametrize("names", [("a.csv", "x/a.csv"), ("..",), ("a.zip", "b.csv")])
def test_uploads_that_clash_are_refused(tmp_path, names):
    with pytest.raises(PalateError):
        save_uploads(tmp_path, [(name, b"") for name in names])


def test_only_uploads_are_discarded(tmp_path):
    archive = save_uploads(tmp_path, [("a.zip", b"1")])
    for other in (tmp_path, tmp_path / "uploads", tmp_path / "uploads" / ".."):
        discard_upload(tmp_path, other)
    assert archive.exists()
    discard_upload(tmp_path, archive)
    assert not archive.parent.exists()
