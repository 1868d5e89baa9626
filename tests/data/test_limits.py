"""Each stated limit is refused quickly in every format, by a process with little memory and time."""

import gzip
import os
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from engine.data import limits
from engine.data.importing import read_source
from engine.errors import PalateError
from tests.data.sources import refusal, write

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (900 * 10**6,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (25, 25))
from engine.data.importing import read_source
from engine.errors import PalateError
for path in sys.argv[1:]:
    try:
        read_source(path)
    except PalateError as error:
        print(path, error)
"""
WIDE = ["user", "item", *(f"c{n}" for n in range(limits.COLUMNS - 1))]
LONG = "x" * (limits.CELL_CHARACTERS + 1)


def workbook(path, rows, long=""):
    """openpyxl cuts a cell at Excel's limit, so a longer one is put in afterwards."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(plain := path.with_suffix(".tmp"))
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"LONG", long.encode()))


def oversized(folder):
    """Files whose names begin with the limit that they break."""
    million = gzip.compress(b"1,2\n" * 10**6)
    write(
        folder,
        {
            "rows.csv.gz": gzip.compress(b"user,item\n") + million * 121,
            "columns.csv.gz": gzip.compress(",".join(WIDE).encode() + b"\n") + million * 20,
            "columns-headerless.csv": ",".join(["1"] * len(WIDE)),
            "columns.parquet": pd.DataFrame([["1"] * len(WIDE)], columns=WIDE).to_parquet(),
            "line.csv.gz": gzip.compress(b"," * 10**6) * 1500,
            "characters.csv": f"user,item,note\na,1,{LONG}",
            "characters.parquet": pd.DataFrame({"user": ["a"], "item": 1, "note": LONG}).to_parquet(),
        },
    )
    workbook(folder / "columns.xlsx", [WIDE, [1] * len(WIDE)])
    workbook(folder / "characters.xlsx", [["user", "item", "note"], ["a", 1, "LONG"]], LONG)
    nothing = pa.table({"user": pa.nulls(10**6, pa.int8())})
    (folder / "rows.parquet").mkdir()
    with pq.ParquetWriter(first := folder / "rows.parquet/part-0.parquet", nothing.schema) as writer:
        for _ in range(11):
            writer.write_table(nothing)
    write(folder, {f"rows.parquet/part-{n}.parquet": first.read_bytes() for n in range(1, 11)})
    repeated = pa.DictionaryArray.from_arrays([0] * 25_000, ["x" * 100_000])
    pq.write_table(pa.table({"user": repeated}), folder / "GB.parquet", store_schema=False)
    with zipfile.ZipFile(folder / "rows.zip", "w") as archive:
        archive.write(folder / "rows.csv.gz", "orders.csv.gz")
    with (folder / "GB.csv").open("wb") as sparse:
        sparse.truncate(limits.TABLE_BYTES + 1)
    return [path for path in folder.iterdir() if path.suffix != ".tmp"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory")
def test_every_format_is_refused_under_caps_on_memory_and_time(tmp_path):
    paths = oversized(tmp_path)
    env = {**os.environ, "ARROW_DEFAULT_MEMORY_POOL": "system", "OMP_NUM_THREADS": "1"}
    run = subprocess.run([sys.executable, "-c", CAPPED, *paths], env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    for path, line in zip(paths, run.stdout.splitlines(), strict=True):
        message = line.removeprefix(str(path)).replace(path.name, "")
        assert "over the limit" in message and path.name.split(".")[0].split("-")[0] in message


def test_a_sheet_with_too_many_rows_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_ROWS", 2)
    workbook(tmp_path / "a.xlsx", [["user", "item"], ["a", 1], ["a", 2]])
    assert "limit of 2 rows" in refusal(tmp_path, {})


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "CELL_CHARACTERS"])
def test_a_data_frame_has_the_same_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(PalateError, match="over the limit of 1 "):
        read_source(pd.DataFrame({"user": ["ana", "ben"], "item": 1}))
