"""`make` mends its own .venv. A one-line module stands in for the packages, and a script for pip."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("make") or os.name == "nt", reason="It needs make and sh")

# As pip does, it leaves alone what looks installed.
INSTALL = """
import pathlib, sys, sysconfig
module = pathlib.Path(sysconfig.get_path("purelib"), "needed.py")
if pathlib.Path("offline").exists():
    sys.exit("No network")
module.exists() or module.write_text("whole = True")
"""
# Leaving pip out saves three seconds each time.
PYTHON = f"""#!/bin/sh
[ "$2" = venv ] || exec "{sys.executable}" "$@"
"{sys.executable}" "$@" --without-pip && printf '#!/bin/sh' >.venv/bin/pip && chmod +x .venv/bin/pip
"""
TOO_OLD = "#!/bin/sh\nexit 1\n"


def script(path, text):
    path.unlink(missing_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def make():
    stand_ins = ["PYTHON=./python", "MODULES=needed", "INSTALL=.venv/bin/python install.py"]
    return subprocess.run(["make", "environment", *stand_ins], capture_output=True, text=True)


@pytest.fixture
def module(tmp_path, monkeypatch):
    """The installed module, in a checkout where `make` has run. The file .venv/first shows if it is kept."""
    shutil.copy(Path(__file__).parents[1] / "Makefile", tmp_path)
    monkeypatch.chdir(tmp_path)
    Path("install.py").write_text(INSTALL)
    Path("pyproject.toml").touch()
    os.utime("pyproject.toml", (0, 0))
    script(Path("python"), PYTHON)
    assert make().returncode == 0
    Path(".venv/first").touch()
    return next(tmp_path.glob(".venv/lib/*/site-packages/needed.py"))


@pytest.mark.parametrize("fault", ["older Python", "removed Python", "half installed", "removed package"])
def test_it_recovers(module, fault):
    if fault == "older Python":
        script(Path(".venv/bin/python"), TOO_OLD)
    elif fault == "removed Python":
        Path(".venv/bin/python").unlink()
    elif fault == "half installed":
        module.write_text("whole = (")
        Path(".venv/installed").unlink()
    else:
        module.unlink()
    assert make().returncode == 0
    assert subprocess.run([".venv/bin/python", "-c", "from needed import whole"]).returncode == 0
    assert Path(".venv/first").exists() == (fault == "removed package")


def test_offline_a_working_environment_is_kept(module):
    Path("offline").touch()
    assert make().returncode == 0
    os.utime(".venv/installed", (0, 0))
    assert make().returncode != 0 and Path(".venv/first").exists()


def test_a_python_that_is_too_old_is_named(module):
    shutil.rmtree(".venv")
    script(Path("python"), TOO_OLD)
    assert "needs Python 3.11 or later" in make().stderr
