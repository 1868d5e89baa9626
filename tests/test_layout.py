"""Rules for the repository as a whole."""

import ast
import graphlib
import re
import tomllib
from pathlib import Path

import grimp
import pytest

from engine.data import limits

ROOT = Path(__file__).parents[1]
SETTINGS = ROOT / ".streamlit" / "config.toml"


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count."""
    graph = grimp.build_graph("engine", "dashboard", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])), pytrace=False)


def test_commands_call_the_engine_only_through_its_api():
    """To start quickly, they take types and constants, which start with a capital, from where those are."""
    imported = [
        f"{path.relative_to(ROOT)}: {node.module}.{alias.name}"
        for path in (ROOT / "engine" / "cli").glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and re.match(r"engine\b(?!\.(api|cli)\b)", node.module)
        for alias in node.names
        if alias.name[0].islower()
    ]
    assert imported == []


def test_the_settings_beside_home_are_a_copy_of_the_top_level_ones():
    copy = ROOT / "dashboard" / ".streamlit" / "config.toml"
    assert not copy.is_symlink() and not copy.parent.is_symlink()
    assert copy.read_bytes() == SETTINGS.read_bytes(), "Run `make settings`"


def test_the_server_takes_uploads_up_to_the_stated_limit():
    assert tomllib.loads(SETTINGS.read_text("utf-8"))["server"]["maxUploadSize"] == limits.UPLOAD_MEGABYTES
