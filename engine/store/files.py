"""Writes that either happen whole or not at all, and reads that name a damaged file."""

import json
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, TypeVar

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from engine.errors import PalateError

FORMAT = 2
T = TypeVar("T")


def lock_for(target: Path) -> FileLock:
    """The lock that every writer of `target` holds. A process that dies lets go of it."""
    return FileLock(target.with_name(f".{target.name}.lock"), is_singleton=True)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path at which to make a file or folder, which becomes `target` if the block ends well.

    A file replaces its predecessor in one step. A folder cannot, so stage one only under a new name or
    over a damaged one.
    """
    partial = target.with_name(f".{target.name}.partial")
    with writing(target), lock_for(target):
        remove(partial)
        try:
            yield partial
            for path in partial.rglob("*") if partial.is_dir() else [partial]:
                _flush(path)
            if partial.is_dir():
                remove(target)
            patiently(partial.replace, target)
            _flush_name(target)
        finally:
            remove(partial)


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    """A file of the user's to write, which takes the place of any at `target` only once it is whole."""
    try:
        if target.exists() and not target.is_file():  # A pipe or a device has nothing to lose.
            with target.open("wb") as file:
                yield file
            return
        real = target.resolve()
        partial = real.with_name(f".{secrets.token_hex(4)}.partial")
        try:
            with partial.open("xb") as file:
                if real.exists():
                    shutil.copymode(real, partial)
                yield file
            _flush(partial)
            patiently(partial.replace, real)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise PalateError(
            f"Could not write {target}: {error.strerror or error}. Any file there is unchanged. "
            "Name a file in a folder that exists and has room."
        ) from error


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Makes the folder that `target` is in, and turns a full or read-only disk into a message."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise PalateError(
            f"Could not write {target}: {error.strerror or error}. Nothing stored was changed. "
            "Free some space, or set PALATE_HOME to a folder that can be written."
        ) from error


def patiently(operation: Callable[..., T], *arguments: Any) -> T:
    """Windows refuses to replace, remove or open a file while another process reads or replaces it."""
    for _ in range(100 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return operation(*arguments)
        time.sleep(0.02)
    return operation(*arguments)


def remove(path: Path) -> None:
    if path.is_dir():
        patiently(shutil.rmtree, path)
    else:
        patiently(path.unlink, True)


def holds_only(folder: Path, pattern: str) -> bool:
    """Asked before clearing a folder, because PALATE_HOME may be a place where the user keeps things too."""
    return all(re.fullmatch(pattern, path.name) for path in folder.iterdir())


@contextmanager
def reading(path: Path, remedy: str) -> Iterator[Path]:
    """Turns whatever a parser raises about `path` into a message that names it."""
    try:
        yield path
    except (PalateError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).strip().split("\n")[0] or type(error).__name__
        if isinstance(error, ValidationError):
            problem = error.errors()[0]
            cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        raise PalateError(f"{path} is damaged or missing ({cause}). {remedy}") from error


def each_readable(
    read: Callable[[Any], T], sources: Iterable[Any], problems: list[str] | None = None
) -> list[T]:
    """What `read` makes of each source. Those that it refuses are named in `problems`."""
    found = []
    for source in sources:
        try:
            found.append(read(source))
        except PalateError as error:
            if problems is not None:
                problems.append(str(error))
    return found


def as_manifest(content: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **content})


def write_manifest(path: Path, content: dict[str, Any]) -> None:
    path.write_text(as_manifest(content), encoding="utf-8")


def read_typed(kind: type[T], path: Path, remedy: str, /, **more: Any) -> T:
    """The dataclass that a manifest describes, with every field checked. `more` adds fields to it."""
    with reading(path, remedy):
        return typed(kind, patiently(path.read_bytes), path, **more)


def typed(kind: type[T], manifest: str | bytes, source: Path, /, **more: Any) -> T:
    return _adapter(kind).validate_python({**_content(manifest, source), **more})  # type: ignore[arg-type]


_adapter = cache(TypeAdapter)


def _content(manifest: str | bytes, source: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(manifest)
    if (version := content.pop("format")) > FORMAT:
        raise NewerFormatError(
            f"{source} has format {version}, and this Palate reads up to {FORMAT}. Upgrade Palate."
        )
    return content


class NewerFormatError(PalateError):
    """Not damage: such a file must never be written over."""


def _flush_name(target: Path) -> None:
    """So that a power cut cannot undo the rename after what it replaced is gone. Windows has no such call."""
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _flush(path: Path) -> None:
    # A picture lost to a power cut costs an illustration; waiting on tens of thousands would cost minutes.
    if path.is_file() and path.suffix != ".jpg":
        with path.open("rb+") as file:
            os.fsync(file.fileno())
