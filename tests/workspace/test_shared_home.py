"""PALATE_HOME may be a project's folder, with `datasets` and `uploads` of its own."""

import os

from engine.store.uploads import discard_upload
from tests.data.sources import CLEAN, write


def test_clearing_up_and_deleting_leave_the_users_files(workspace):
    places = ("datasets/mine", "datasets/other/version-1", "uploads/march", "unfinished/thesis")
    folders = [write(workspace.home / place, CLEAN) for place in places]
    for folder in folders:
        os.utime(folder, (0, 0))
    workspace.import_data(folders[0], "mine")
    workspace.train("mine", "popularity")
    discard_upload(workspace.home, folders[2])
    workspace.delete("mine")
    for folder in folders:
        assert {path.name for path in folder.glob("[!.]*")} == CLEAN.keys()
