"""The `palate` command. Commands import the engine when they run, so that `--help` is instant."""

import atexit
import gc
import io
import os
import sys

import typer

from engine.cli import audit, compare, data, explain, exposure, models, queries, recommenders, sweep
from engine.cli.app import app as open_dashboard
from engine.errors import PalateError

app = typer.Typer(
    help="See why a food recommender chose a dish, turn its knobs, and check whom it serves badly.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("import")(data.import_)
app.command("import-lists")(recommenders.import_lists)
app.command()(data.fetch)
app.command()(recommenders.export)
app.command()(data.delete)
app.command("list")(models.list_)
app.command()(models.train)
app.command()(sweep.sweep)
app.command()(queries.evaluate)
app.command()(compare.compare)
app.command()(queries.recommend)
app.command()(explain.explain)
app.command()(audit.audit)
app.command()(exposure.exposure)
app.command()(recommenders.calibrate)
app.command("app")(open_dashboard)


def main() -> None:
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    atexit.register(gc.freeze)  # Or Python searches all of torch's objects for garbage as it leaves.
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, Python drops the rest of a write that a full disk cuts short.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", buffering=1, closefd=False)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # On Windows a pipe gets a code page, which lacks α.
    try:
        try:
            app(prog_name="palate")
        finally:
            sys.stdout.flush()  # Left until exit, a failure could no longer be caught.
    except PalateError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: The machine ran out of memory. Close other programs, or use less data.")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or exit would try again.
        if isinstance(error, BrokenPipeError):  # The reader, such as `head`, has all that it wants.
            sys.exit(1)
        sys.exit(f"Error: {error}. Check the disk's free space and permissions, and run it again.")
