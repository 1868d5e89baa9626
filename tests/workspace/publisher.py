"""A server on loopback that stands in for Kaggle, its file storage, and the publishers of zips."""

import base64
import hashlib
import io
import json
import os
import sys
import threading
import zipfile
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from kagglesdk import kaggle_env

from engine.data.publishers import PUBLISHED
from tests.data.published import ALLRECIPES, FILMTRUST, FOODCOM, MOVIELENS_1M


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return content.getvalue()


def on_kaggle(slug, files):
    """The archive, and each table alone. Kaggle zips a large one."""
    tables = {name: text.encode() for name, text in files.items() if isinstance(text, str)}
    large = {f"{name}.zip": zipped({name: tables.pop(name)}) for name in list(tables) if "recipe" in name}
    return {
        f"{slug}/{name}": body for name, body in {"archive.zip": zipped(files), **tables, **large}.items()
    }


FILES = {
    # The padding makes the archive several chunks long.
    **on_kaggle("foodrecsysv1", ALLRECIPES | {"raw-data-images/raw-data-images/1.jpg": bytes(600_000)}),
    **on_kaggle("food-com-recipes-and-user-interactions", FOODCOM),
    "ml-1m.zip": zipped(MOVIELENS_1M),
    "filmtrust.zip": zipped(FILMTRUST),
}


class Publisher(BaseHTTPRequestHandler):
    """Each request takes the next of the server's `api_faults` (POST) or `faults` (GET), if there is one.

    A fault is a status, "silence", "page", or what befalls the body: "drop", "stall", "damage" or "no range".
    Palate asks for each file twice, first for its headers alone.
    """

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append((self.path, asked, self.headers["Authorization"]))
        name = f"{asked['datasetSlug']}/{asked.get('fileName', 'archive')}"
        if not self.refused(self.server.api_faults.pop(0) if self.server.api_faults else None):
            self.answer(302, Location=f"/{name}{'.zip' * (name not in self.server.files)}?signature=1")

    def do_GET(self):
        name, fault = urlsplit(self.path).path[1:], self.server.faults.pop(0) if self.server.faults else None
        if self.refused(fault if name in self.server.files else 404):
            return
        whole, ranged = self.server.files[name], self.headers["Range"] and fault != "no range"
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if ranged else 0
        self.server.sent.append((name, start))
        digest, body = hashlib.md5(whole), whole[start:]
        headers = {"Accept-Ranges": "bytes", "ETag": f'"{digest.hexdigest()}"', "Content-Length": len(body)}
        if "/" in name:
            headers["x-goog-hash"] = f"crc32c=AAAAAA==, md5={base64.b64encode(digest.digest()).decode()}"
        if ranged:
            headers["Content-Range"] = f"bytes {start}-{len(whole) - 1}/{len(whole)}"
        body = body[: len(body) // 2] if fault in ("drop", "stall") else body
        self.answer(
            206 if ranged else 200, body.replace(b"1", b"2") if fault == "damage" else body, **headers
        )
        if fault == "stall":
            self.server.closing.wait()

    def refused(self, fault):
        if fault == "silence":
            self.server.closing.wait()
        elif fault == "page":
            self.answer(200, b"<html>Sign in to this network</html>", **{"Content-Type": "text/html"})
        elif isinstance(fault, int):
            self.answer(fault, **({"Retry-After": self.server.retry_after} if fault == 429 else {}))
        else:
            return False
        return True

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        usual = {"Content-Type": "application/octet-stream", "Content-Length": len(body)}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def redirect(address, put=dict.__setitem__):
    """Point this process's downloads at the imitation."""
    for environment in kaggle_env.KaggleEnv:
        put(kaggle_env._env_to_endpoint, environment, address)
    for key, source in PUBLISHED.items():
        if not source.files:
            md5 = source.md5 and hashlib.md5(FILES[f"{key}.zip"]).hexdigest()
            put(PUBLISHED, key, replace(source, address=f"{address}/{key}.zip", md5=md5))


@contextmanager
def publishing(monkeypatch, scratch):
    """The server. This process and those that it starts use it, with no account and no model hub."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Publisher)
    server.files, server.closing, server.retry_after = dict(FILES), threading.Event(), 0
    server.calls, server.sent, server.api_faults, server.faults = [], [], [], []
    address = f"http://127.0.0.1:{server.server_port}"
    redirect(address, monkeypatch.setitem)
    (site := scratch / "site").mkdir()
    (site / "sitecustomize.py").write_text(
        f"import os\ntry:\n    from {__name__} import redirect\n    redirect({address!r})\n"
        "except BaseException:\n    os._exit(1)  # Python would go on, and reach the real publishers.\n"
    )
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    for name in ("HOME", "USERPROFILE", "HF_HOME", "KAGGLE_CONFIG_DIR"):
        monkeypatch.setenv(name, str(scratch))
    for name in ("KAGGLE_API_TOKEN", "KAGGLE_USERNAME", "KAGGLE_KEY", "HF_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
