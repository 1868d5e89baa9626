import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from engine.cli import app
from engine.errors import PalateError
from tests.data.sources import CLEAN, write


def palate(*arguments, **options):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], **options)


def test_import_prints_its_report_and_delete_asks_first(workspace, tmp_path):
    source = write(tmp_path / "in", {"a.csv": "Gast;Gericht;Note\nx;1;4,5\ny;1;2\n"})
    columns = [f"--column={pair}" for pair in ("user_id=Gast", "item_id=Gericht", "rating=Note")]
    result = palate("import", source, "--name", "x", "--min-rating", 3, *columns)
    assert "one below 3 is a dislike: 1 disliked and 1 liked." in result.stdout
    assert palate("delete", "x", input="n\n").exit_code == 1 and "x" in workspace.names()
    assert palate("delete", "x", input="y\n").exit_code == 0 and "x" not in workspace.names()


def test_a_misspelt_keyword_is_refused_like_any_other_mistake(workspace, tmp_path):
    with pytest.raises(PalateError, match=r"no option 'min_ratng'.*min_rating"):
        workspace.import_data(write(tmp_path / "in", CLEAN), "x", min_ratng=3)


def test_the_split_does_not_depend_on_the_hash_seed(workspace, tmp_path):
    rows = "".join(f"u{n % 7},dish {n % 31}\n" for n in range(200))
    source = write(
        tmp_path / "in", {"interactions.csv": f"user,item\n{rows}u1,1\n", "recipes.csv": CLEAN["recipes.csv"]}
    )
    for seed in "12":
        command = [sys.executable, "-m", "engine.cli", "import", source, "--name", seed]
        subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": seed}, check=True, capture_output=True)
    assert workspace.stored("1").digest == workspace.stored("2").digest


def test_the_options_of_an_export_reach_the_import(workspace, tmp_path):
    text = (
        "Week,Canteen,Site,Day\nuser,dish,Site,date\na,1,N,2024-01-01\na,2,N,2024-02-01\n9,1,S,2024-01-01\n"
    )
    options = ("--header-row", 2, "--guest", 9, "--group-by", "Site", "--test-from", "2024-02-01")
    assert palate("import", write(tmp_path / "in", {"a.csv": text}), "--name", "x", *options).exit_code == 0
    data = workspace.dataset("x")
    assert data.users.to_numpy().tolist() == [["a", "N"]] and data.test.indices.tolist() == [1]


def test_a_replacement_names_what_it_strands_and_lists_can_be_deleted_alone(workspace, tmp_path):
    workspace.import_data(source := write(tmp_path / "in", CLEAN), "x")
    lists = write(tmp_path, {"lists.csv": "user,item,rank\n7,2,1\n"}) / "lists.csv"
    for label in ("old", "live"):
        workspace.import_lists("x", lists, label)
    assert palate("delete", "x", "--model", "old", "--yes").stdout == "Deleted old from x.\n"
    write(source, {"interactions.csv": "user,item\nzoe,1\n"})
    said = palate("import", source, "--name", "x", "--replace").stderr
    assert "no longer be shown:\n  live\n" in said and workspace.dataset("x").n_users == 1
