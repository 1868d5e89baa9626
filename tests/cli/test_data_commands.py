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
