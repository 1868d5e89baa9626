"""The manual's examples run as they are printed."""

import re
import shlex
import sys
from pathlib import Path

import pytest
import typer

from engine.cli import app, main
from engine.data.importing.template import template

DOCS = Path(__file__).parents[2] / "docs"
SLOW = "demo --levels 5"  # It trains SCHGN on the whole demo.


@pytest.fixture(autouse=True)
def beside_the_template(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("palate-template.zip").write_bytes(template())


def test_the_commands_run(monkeypatch, capsys):
    lines = re.findall(r"^palate [^>\n]*", (DOCS / "cli.md").read_text(encoding="utf-8"), re.MULTILINE)
    for line in (line for line in lines if SLOW not in line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as ended:
            main()
        assert not ended.value.code and any(capsys.readouterr()), line
    assert Path("tables/leaderboard.csv").exists() and Path("audit.html").exists()


def test_every_option_in_the_manual_exists():
    commands = typer.main.get_command(app).commands.values()
    known = {name for command in commands for one in command.params for name in one.opts + one.secondary_opts}
    for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md"]:
        text = re.sub(r"(python -m |benchmarks\.)[^`\n]*", "", page.read_text(encoding="utf-8"))
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)) <= {"--help", *known}, page.name


@pytest.mark.parametrize(("page", "made"), [("api.md", "tables"), ("bcpmlp.md", "sweep")])
def test_the_python_runs(page, made):
    [example] = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    exec(example, names := {})
    assert names[made]
