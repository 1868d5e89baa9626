import os
import subprocess
import sys
from http.client import HTTPConnection
from unittest.mock import Mock
from urllib.parse import urlsplit

import psutil
import pytest
from streamlit.testing.v1.util import patch_config_options

from dashboard.safety import read_only
from engine.cli.app import app
from engine.errors import PalateError
from tests.dashboard.driving import ROOT, STREAMLIT, serve

LAUNCHES = {
    "from the root": {"command": STREAMLIT},
    "from elsewhere": {"command": (*STREAMLIT[:-1], ROOT / "dashboard" / "Home.py"), "cwd": None},
    "palate app": {
        "command": (sys.executable, "-m", "engine.cli", "app"),
        "port_option": "--port",
        "cwd": None,
    },
}


def handshake(port, host):
    connection = HTTPConnection("127.0.0.1", port)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    connection.request(
        "GET", "/_stcore/stream", headers={"Host": host, "Sec-WebSocket-Key": "A" * 22 + "==", **upgrade}
    )
    return connection.getresponse().status


@pytest.mark.parametrize("launch", LAUNCHES)
def test_every_launch_is_on_loopback_and_checks_the_host(tmp_path, monkeypatch, launch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with serve(tmp_path / "home", **LAUNCHES[launch]) as url:
        port = urlsplit(url).port
        sockets = [found for child in psutil.Process().children() for found in child.net_connections()]
        assert {found.laddr.ip for found in sockets if found.laddr.port == port and not found.raddr} == {
            "127.0.0.1"
        }
        assert (handshake(port, "localhost"), handshake(port, "other.invalid")) == (101, 403)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, False),
        ({"read_only": True}, True),
        ({"host": "0.0.0.0"}, True),
        ({"allow_host": ["proxy.invalid"]}, True),
        ({"host": "0.0.0.0", "allow_writes": True}, False),
    ],
)
def test_a_server_that_others_can_reach_is_read_only_unless_asked(
    environment, monkeypatch, options, expected
):
    monkeypatch.setattr("dashboard.launch.launch", launch := Mock())
    app(**options)
    address, *hosts = (flag.partition("=")[2] for flag in launch.call_args.args[0])
    with patch_config_options({"server.address": address, "server.allowedHosts": hosts}):
        assert read_only() is expected


def test_a_server_that_accepts_any_host_is_read_only(environment):
    with patch_config_options({"server.address": "127.0.0.1", "server.allowedHosts": []}):
        assert read_only()


def test_contradicting_options_are_refused():
    with pytest.raises(PalateError, match="contradict"):
        app(read_only=True, allow_writes=True)


LOOKUPS = """
import importlib, sys
from streamlit import net_util
from streamlit.web import bootstrap
from streamlit.web.server.server_util import is_url_from_allowed_origins
from streamlit.testing.v1.util import patch_config_options
from dashboard.safety import stop_address_lookups

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        tried.append(event)
        raise OSError("This test lets nothing out")

def tries():
    tried.clear()
    assert not is_url_from_allowed_origins("http://other.invalid")
    with patch_config_options({"server.address": "0.0.0.0", "server.headless": True}):
        bootstrap._print_url(False)
    return tried.count("socket.getaddrinfo")

tried = []
sys.addaudithook(refuse)
stop_address_lookups()
assert not tries(), "The patch no longer works"
importlib.reload(net_util)
assert tries(), "Streamlit no longer looks its address up: remove the patch and the bound on its version"
"""


def test_the_server_asks_no_service_for_its_address():
    """It watches the sockets, so it fails however Streamlit comes to bypass the patch."""
    done = subprocess.run([sys.executable, "-c", LOOKUPS], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
