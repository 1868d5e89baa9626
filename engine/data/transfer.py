"""Downloading one file: it resumes, waits when the server asks, gives up when stalled, and is checked."""

import base64
import hashlib
import math
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

import requests
from kagglehub.integrity import get_md5_checksum_from_response
from urllib3.exceptions import InvalidHeader, ReadTimeoutError
from urllib3.util import Retry

from engine.data.importing.files import BROKEN
from engine.errors import PalateError

SECONDS_TO_ANSWER = 30.0  # To connect, and between bytes.
PAUSES = (1, 2, 4, 8)  # Seconds before each further try, where the server names no wait.
LONGEST_PAUSE = 120
BUSY = (429, 500, 502, 503, 504)
CHUNK = 2**16
PLAIN = {"Accept-Encoding": "identity"}  # So that sizes and ranges count the file's own bytes.

T = TypeVar("T")
Waiting = Callable[[float], None]  # Is told of each pause, in seconds.


class TransferError(PalateError):
    """Its message is the cause alone. `status` is the server's answer, if there was one."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True)
class Remote:
    """A file as its server describes it. `url` is after redirects; `version` changes with the content."""

    url: str
    size: int | None
    md5: str | None
    version: str | None

    @property
    def key(self) -> str:
        """A name for the local copy, so that parts of two versions are never joined."""
        return hashlib.sha256(repr((self.size, self.md5, self.version)).encode()).hexdigest()[:16]

    def held(self, path: Path) -> int:
        """How many of its bytes at `path` need no download."""
        resumable = self.size and (self.version or self.md5) and path.exists()
        return path.stat().st_size if resumable else 0


def locate(method: str, url: str, waiting: Waiting, md5: str | None = None, **options: Any) -> Remote:
    """Ask for a file and read only the headers. `md5` is its published checksum; `options` are requests'."""

    def ask() -> Remote:
        with _request(method, url, PLAIN, **options) as response:
            headers, served = response.headers, get_md5_checksum_from_response(response)
            return Remote(
                response.url,
                int(headers["Content-Length"]) if "Content-Length" in headers else None,
                md5 or (served and base64.b64decode(served).hex()),
                headers.get("ETag") or headers.get("Last-Modified"),
            )

    return _patiently(ask, waiting)


def download(
    remote: Remote, path: Path, zipped: bool, arrived: Callable[[int], None], waiting: Waiting
) -> None:
    """Complete the copy at `path`, telling `arrived` its size as it grows. A bad copy is removed.

    zipped: whether it must be a zip. Raises TransferError, or OSError from the disk.
    """

    def resume() -> None:
        start = remote.held(path)
        rest = {"Range": f"bytes={start}-"} if start else {}
        with (
            _request("GET", remote.url, PLAIN | rest) as response,
            # A server that ignores the range sends the whole file.
            path.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file,
        ):
            for chunk in response.iter_content(CHUNK):
                file.write(chunk)
                arrived(file.tell())

    if not remote.size or remote.held(path) < remote.size:
        _patiently(resume, waiting, lambda: remote.held(path))
    if not _is_intact(remote, path, zipped):
        path.unlink()
        raise TransferError("what arrived was damaged or not the published file, and was thrown away")


def _request(method: str, url: str, headers: dict[str, str], **options: Any) -> requests.Response:
    response = requests.request(
        method, url, headers=headers, stream=True, timeout=SECONDS_TO_ANSWER, **options
    )
    if not response.ok or response.headers.get("Content-Type", "").startswith(
        ("text/html", "application/json")
    ):
        response.close()
        response.raise_for_status()
        raise TransferError("the server sent a page, such as a sign-in, in place of the file")
    return response


def _patiently(attempt: Callable[[], T], waiting: Waiting, held: Callable[[], int] | None = None) -> T:
    """Try again while the server is busy. With `held`, a broken connection is tried again too, and the
    count of tries starts afresh whenever the download has got further than ever."""
    pauses, furthest = list(PAUSES), held() if held else 0
    while True:
        try:
            return attempt()
        except requests.RequestException as error:
            if held and held() > furthest:
                pauses, furthest = list(PAUSES), held()
            answer = error.response if isinstance(error, requests.HTTPError) else None
            status, asked = (None, None) if answer is None else (answer.status_code, _asked_wait(answer))
            if not (status in BUSY if status else held) or not pauses or (asked or 0) > LONGEST_PAUSE:
                raise TransferError(_cause(error, status, asked), status) from error
            pause = max(pauses.pop(0), asked or 0)
            waiting(pause)
            time.sleep(pause)


def _asked_wait(response: requests.Response) -> float | None:
    try:
        return Retry().get_retry_after(response.raw)
    except InvalidHeader:
        return None


def _cause(error: requests.RequestException, status: int | None, asked: float | None) -> str:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        wait = f"{math.ceil(asked / 60)} min" if asked else "a while"
        return f"the server answered 429, too many requests: wait {wait}"
    if status:
        return f"the server answered {status}"
    if isinstance(error, requests.exceptions.SSLError):
        return "the server's certificate could not be verified"
    # While it reads a body, requests reports a time-out as a ConnectionError.
    if isinstance(error, requests.Timeout) or isinstance(error.__context__, ReadTimeoutError):
        return f"the server sent nothing for {SECONDS_TO_ANSWER:g} s"
    return "the connection failed"


def _is_intact(remote: Remote, path: Path, zipped: bool) -> bool:
    if remote.size not in (None, path.stat().st_size):
        return False
    if remote.md5:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
        return digest.hexdigest() == remote.md5
    if not zipped:
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except BROKEN:
        return False
