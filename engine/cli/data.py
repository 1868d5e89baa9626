"""Commands that add and remove data sets."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, confirm

from engine.cli.options import Name, pairs
from engine.cli.output import remark
from engine.cli.progress import progress_bar
from engine.data.publishers import PUBLISHED
from engine.errors import PalateError

if TYPE_CHECKING:
    from engine.store.datasets import StoredDataset

Replace = Annotated[bool, Option("--replace", help="Replace a data set of this name.")]


def import_(
    path: Annotated[Path, Argument(help="A folder, a zip or a file, or the zip that export wrote.")],
    name: Annotated[str, Option(help="What to call the data set.")],
    replace: Replace = False,
    min_rating: Annotated[
        float | None,
        Option(help="A rating below this is a dislike. By default half of the top; 0 for no dislikes."),
    ] = None,
    unrated: Annotated[float | None, Option(help="A rating that stands for no rating, such as 0.")] = None,
    min_user_rows: Annotated[int, Option(help="Drop users with fewer rows.")] = 0,
    min_item_rows: Annotated[int, Option(help="Drop items with fewer rows.")] = 0,
    split: Annotated[
        Literal["auto", "random", "user-date", "global-date"], Option(help="auto keeps a split in the files.")
    ] = "auto",
    test_from: Annotated[
        str | None, Option(metavar="DATE", help="Hold out everything from this date on, as in 2024-03-31.")
    ] = None,
    seed: Annotated[int, Option(help="The seed of the split.")] = 0,
    table: Annotated[
        list[str] | None, Option(metavar="ROLE=FILE", help="The file of the interactions, recipes or users.")
    ] = None,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=HEADER", help="A field's column, as in rating=Sterne.")
    ] = None,
    header_row: Annotated[
        list[str] | None, Option(metavar="[FILE=]N", help="The row that holds the headers; 0 for none.")
    ] = None,
    leave_out: Annotated[
        list[str] | None, Option(metavar="HEADER", help="A column not to store, such as diners' email.")
    ] = None,
    group_by: Annotated[
        list[str] | None, Option(metavar="HEADER", help="A column of the orders that describes the diner.")
    ] = None,
    guest: Annotated[
        list[str] | None,
        Option(metavar="ID", help="An id that guests share, or none. Their rows are dropped."),
    ] = None,
    encoding: Annotated[str | None, Option(help="The code page of files that are not Unicode.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="Settles 1.234 and 1,234.")] = None,
    date_order: Annotated[
        Literal["day-first", "month-first", "year-first"] | None, Option(help="Settles 03/04/2024.")
    ] = None,
    ingredient_separator: Annotated[str | None, Option(help="What joins a recipe's ingredients.")] = None,
    weights: Annotated[Path | None, Option(help="A folder with ResNet-50, in place of the download.")] = None,
    features: Annotated[
        bool, Option(help="Let models use the photos; otherwise they are only shown.")
    ] = True,
) -> None:
    """Import a data set, and print what was kept, merged and dropped."""
    from engine import Workspace

    with ExitStack() as bar:
        stored = Workspace().import_data(
            path,
            name,
            replace=replace,
            weights=weights,
            features=features,
            report=bar.enter_context(progress_bar()),
            confirm=lambda labels: _warn_of_stranding(labels, bar),
            min_rating=min_rating,
            min_user_rows=min_user_rows,
            min_item_rows=min_item_rows,
            split=split,
            test_from=test_from,
            unrated=unrated,
            seed=seed,
            tables=pairs(table, "--table recipes=menu.csv"),
            columns=pairs(column, "--column rating=Sterne"),
            header_rows=_header_rows(header_row),
            leave_out=leave_out or [],
            group_by=group_by or [],
            guests=[] if guest == ["none"] else guest or None,
            encoding=encoding,
            decimal=decimal,
            date_order=date_order,
            ingredient_separator=ingredient_separator,
        )
    _print(stored)


def fetch(
    source: Annotated[str, Argument(help=f"One of {', '.join(PUBLISHED)}.")],
    name: Annotated[str | None, Option(help="What to call the data set; by default, as above.")] = None,
    replace: Replace = False,
    photos: Annotated[bool, Option(help="Download Allrecipes' photos too.")] = True,
) -> None:
    """Download a public data set from its publisher, and import it."""
    from engine import Workspace
    from engine.api.constants import published

    chosen = published(source)
    remark(f"{chosen.label}, from {chosen.credit}: {chosen.page}", f"Terms: {chosen.terms}")
    with progress_bar() as report:
        stored = Workspace().fetch(source, name, replace, photos, report)
    _print(stored)


def delete(
    name: Name,
    model: Annotated[
        str | None, Option(metavar="LABEL", help="Delete only these outside lists, or this calibration.")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Delete a data set with its checkpoints and results, or one of its saved recommenders."""
    from engine import Workspace

    if model is None:
        Workspace().check_deletable(name)
    what = name if model is None else f"{model} from {name}"
    if not yes:
        confirm(
            f"Delete {what}{' with its checkpoints and results' * (model is None)}?", abort=True, err=True
        )
    Workspace().delete(name, model)
    print(f"Deleted {what}.")


def _warn_of_stranding(labels: list[str], bar: ExitStack) -> None:
    bar.close()  # It would draw over the question.
    remark(
        "These were made from the old data, and will no longer be shown:", *(f"  {label}" for label in labels)
    )
    if sys.stdin.isatty():
        confirm("Replace the data set?", abort=True, err=True)


def _header_rows(given: list[str] | None) -> dict[str, int]:
    rows = {name: row for name, _, row in (text.rpartition("=") for text in given or [])}
    if not all(row.isdecimal() for row in rows.values()):
        raise PalateError(
            "--header-row takes a row's number, as in --header-row 2 or --header-row menu.csv=2."
        )
    return {name: int(row) for name, row in rows.items()}


def _print(stored: "StoredDataset") -> None:
    print(*stored.notes, sep="\n")
    remark(f"Imported {stored.name}. Next: palate train {stored.name} --model ease")
