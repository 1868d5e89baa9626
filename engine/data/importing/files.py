"""The files of a source. A zip is read in place, so nothing in it is ever written to disk."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast
from urllib.parse import unquote

from engine.data import limits
from engine.data.importing.columns import ROLES
from engine.errors import PalateError

File = Path | zipfile.Path
TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".item", ".user", ".rating", ".inter")
TYPED = (".parquet", ".xlsx")
FORMS = "CSV, TSV, either of them gzipped, Parquet or xlsx"
OTHER_WORKBOOKS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers")
OTHER_TABLES = (*OTHER_WORKBOOKS, ".json", ".jsonl")
DEPTH = 3
BROKEN = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError)


def open_source(path: Path) -> tuple[File, list[File]]:
    """The folder that holds the tables, and the tables."""
    with readable(str(path)):
        if not path.exists():
            raise PalateError(f"There is nothing at {path}. Name a folder, a zip or a file.")
        if _is_partitioned(path):
            return path.parent, [path]
        if path.is_dir():
            return _nearest_tables(path, path)
        if path.suffix.lower() == ".zip":
            return _nearest_tables(zipfile.Path(open_archive(path, path.name)), path)
    if kind(path) in (*OTHER_TABLES, ".tar", ".tgz", ".rar", ".7z", ".pdf"):
        raise PalateError(f"Palate does not read {kind(path)} files. Save {path.name} as {FORMS}.")
    return path.parent, [path]


def other_tables(root: File) -> list[File]:
    """What look like tables, in forms that Palate does not read."""
    return [file for file in _visible(root) if kind(file) in OTHER_TABLES]


def partitions(file: File) -> list[tuple[File, dict[str, str]]]:
    """The files of a Parquet table, each with the columns that folders such as `year=2024` give it."""
    if file.is_file():
        return [(file, {})]
    key, is_keyed, value = unquote(file.name).partition("=")
    given = {key: value.replace("__HIVE_DEFAULT_PARTITION__", "")} if is_keyed else {}
    return [(part, given | more) for child in _parquet_members(file) for part, more in partitions(child)]


def open_archive(file: Path | IO[bytes], name: str, limit: int | None = None) -> zipfile.ZipFile:
    """Sizes are taken from the index, which is safe: zipfile never yields more than an entry declares."""
    archive = zipfile.ZipFile(file)
    entries = archive.infolist()
    if len(entries) > limits.ARCHIVE_ENTRIES:
        raise PalateError(f"{name} holds over {limits.ARCHIVE_ENTRIES:,} files. Zip only those to import.")
    require_size(
        f"{name}, unpacked,", sum(entry.file_size for entry in entries), limit or limits.ARCHIVE_BYTES
    )
    for number, entry in enumerate(entries, 1):
        if escapes(entry.filename):
            raise PalateError(
                f"{name}, entry {number}: {entry.filename!r} points outside it. Zip the folder again."
            )
    return archive


def escapes(relative: str) -> bool:
    return bool(re.search(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)", relative))


def kind(file: File) -> str:
    """The suffix that says how to read it: `.csv` for `a.CSV.gz`."""
    return ".parquet" if _is_partitioned(file) else Path(file.name.lower().removesuffix(".gz")).suffix


def stem(file: File) -> str:
    return file.name.lower().removesuffix(".gz").removesuffix(kind(file))


@contextmanager
def open_table(file: File) -> Iterator[IO[bytes]]:
    with readable(file.name), file.open("rb") as stream:
        size = file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size
        require_size(file.name, size, limits.TABLE_BYTES)
        if not file.name.lower().endswith(".gz"):
            yield stream
            return
        with gzip.open(stream) as unpacked:
            if kind(file) in TYPED:  # They are read whole. Seeking unpacks without keeping.
                size = unpacked.seek(limits.TABLE_BYTES + 1)
                require_size(f"{file.name}, unpacked,", size, limits.TABLE_BYTES)
                unpacked.seek(0)
            yield cast(IO[bytes], unpacked)


def require_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise PalateError(
            f"{name} is over the limit of {limit / 1e9:g} GB. Leave out what Palate does not read."
        )


def require_rows(name: str, rows: int, limit: int | None = None) -> None:
    if rows > (limit := limit or limits.ROWS):
        raise PalateError(f"{name} is over the limit of {limit:,} rows. Import a part of it.")


def require_columns(name: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise PalateError(f"{name} is over the limit of {limits.COLUMNS:,} columns. Leave some out.")


@contextmanager
def readable(name: str, errors: tuple[type[Exception], ...] = BROKEN) -> Iterator[None]:
    try:
        yield
    except (PalateError, MemoryError):
        raise
    except errors as error:
        cause = getattr(error, "strerror", None) or str(error).split("\n")[0] or type(error).__name__
        raise PalateError(f"{name} cannot be read ({cause}). Save or download it again.") from error


def _nearest_tables(root: File, shown: Path) -> tuple[File, list[File]]:
    """Downloads and zips usually wrap their files in a folder or two."""
    level = [root]
    for _ in range(DEPTH):
        listed = [(folder, _visible(folder)) for folder in level]
        holders = [(folder, tables) for folder, files in listed if (tables := list(filter(_is_table, files)))]
        if len(holders) > 1:
            names = " and ".join(folder.name for folder, _ in holders[:3])
            raise PalateError(f"{shown} has tables in several folders, such as {names}. Import one of them.")
        if holders:
            folder, tables = holders[0]
            # A folder such as orders/ beside the recipes holds a file for each month.
            named = [file for file in _visible(folder) if file.name.lower() in ROLES["interactions"]]
            series = [file for file in named if file.is_dir() and not _is_table(file)]
            return folder, [
                *tables,
                *(file for inner in series for file in _visible(inner) if _is_table(file)),
            ]
        level = [file for _, files in listed for file in files if file.is_dir()]
    raise PalateError(f"{shown} holds no table. It needs at least an interactions file, as {FORMS}.")


def _visible(folder: File) -> list[File]:
    """Without what macOS and Excel leave beside a file."""
    files: list[File] = [
        file for file in folder.iterdir() if not file.name.startswith((".", "~$", "__MACOSX"))
    ]
    return sorted(files, key=lambda file: file.name)


def _is_table(file: File) -> bool:
    prose = stem(file).startswith(("readme", "license", "licence", "notes"))
    return kind(file) in TEXT + TYPED and not prose and (file.is_file() or _is_partitioned(file))


def _is_partitioned(file: File) -> bool:
    """Whether it is a folder that Spark, Dask or Arrow wrote as one Parquet table."""
    members = _parquet_members(file) if file.is_dir() else []
    written = r"(part|data)[-._]\d.*\.parquet|[0-9a-f]{32}-\d+\.parquet"
    return bool(members) and all(
        "=" in member.name and _is_partitioned(member)
        if member.is_dir()
        else re.fullmatch(r".*\.parquet" if re.search(r"=|\.parquet$", file.name) else written, member.name)
        for member in members
    )


def _parquet_members(folder: File) -> list[File]:
    """Without markers such as `_SUCCESS`."""
    return [file for file in _visible(folder) if not file.name.startswith("_")]
