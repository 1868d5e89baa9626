"""The real clients, against a server on loopback that stands in for the publishers."""

import io
import json
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engine.data import photos
from engine.data.publishers import PUBLISHED
from engine.errors import PalateError
from tests.data.published import ALLRECIPES, FILMTRUST, FOODCOM, MOVIELENS_1M


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


class Publisher(BaseHTTPRequestHandler):
    """Kaggle's API redirects to a file, and zips a large one."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call, name = self.path.rpartition("/")[2], asked.get("fileName")
        if call == "GetDataset":
            self.answer(200, json.dumps({"currentVersionNumber": 1}), "application/json")
        elif call == "ListTreeDatasetFiles":
            inside = [
                {"relativeUrl": path} for path in self.server.files if path.startswith(asked["path"] + "/")
            ]
            self.answer(200, json.dumps({"files": inside}), "application/json")
        elif name in self.server.files:
            self.answer(302, "", Location=f"/{name}{'.zip' * ('recipe' in name)}")
        else:
            self.answer(404, "")

    def do_GET(self):
        files, name = self.server.files, self.path[1:]
        if name in self.server.refused:
            self.answer(403, "")
            return
        self.server.sent.append(name)
        inner = name.removesuffix(".zip")
        self.answer(200, files[name] if name in files else zipped({inner: files[inner]}))

    def answer(self, status, body, kind="application/octet-stream", **headers):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(monkeypatch, tmp_path):
    from kagglesdk import kaggle_env

    server = ThreadingHTTPServer(("127.0.0.1", 0), Publisher)
    server.files = {
        **ALLRECIPES,
        **FOODCOM,
        "ml-1m.zip": zipped(MOVIELENS_1M),
        "filmtrust.zip": zipped(FILMTRUST),
    }
    server.sent, server.refused = [], set()
    address = f"http://127.0.0.1:{server.server_port}"
    for environment in kaggle_env.KaggleEnv:
        monkeypatch.setitem(kaggle_env._env_to_endpoint, environment, address)
    for key, source in PUBLISHED.items():
        if not source.files:
            monkeypatch.setitem(PUBLISHED, key, replace(source, address=f"{address}/{key}.zip"))
    for name in ("HOME", "KAGGLEHUB_CACHE", "KAGGLE_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("KAGGLE_API_TOKEN", "KAGGLE_USERNAME", "KAGGLE_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(photos, "network", no_weights)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def no_weights(name):
    raise photos.NoWeightsError("No weights")


@pytest.mark.parametrize(("key", "rows"), [("allrecipes", 4), ("foodcom", 2), ("ml-1m", 2), ("filmtrust", 3)])
def test_fetches_only_what_is_needed_and_keeps_the_credit(workspace, publisher, capsys, key, rows):
    stored = workspace.fetch(key)
    assert (stored.name, stored.n_rows) == (key, rows)
    assert PUBLISHED[key].terms in stored.notes[0] and f"{PUBLISHED[key].label} format" in stored.notes[1]
    assert not {"raw-data_interaction.csv", "interactions_train.csv"} & set(publisher.sent)
    assert stored.picture(0).exists() == (key == "allrecipes")
    assert not capsys.readouterr().out


def test_a_stopped_download_resumes(workspace, publisher):
    publisher.refused.add(picture := "core-data-images/core-data-images/10.jpg")
    with pytest.raises(PalateError, match=r"403.*KAGGLE_API_TOKEN"):
        workspace.fetch("allrecipes")
    assert workspace.fetch("allrecipes", "bare", photos=False).n_rows == 4
    publisher.refused.clear()
    publisher.sent.clear()
    assert workspace.fetch("allrecipes").picture(0).exists() and publisher.sent == [picture]


@pytest.mark.parametrize(("key", "file"), [("foodcom", "RAW_recipes.csv"), ("ml-100k", "ml-100k.zip")])
def test_offline_it_says_what_to_download_and_how_to_import_it(workspace, publisher, key, file):
    publisher.shutdown()
    publisher.server_close()
    with pytest.raises(PalateError, match=rf"{file}.*palate import .* --name {key}"):
        workspace.fetch(key)
    assert key not in workspace.names()


def test_a_taken_name_is_refused_before_any_download(workspace, publisher):
    workspace.fetch("filmtrust", "ml-1m")
    with pytest.raises(PalateError, match="already exists"):
        workspace.fetch("ml-1m")
    assert publisher.sent == ["filmtrust.zip"]
