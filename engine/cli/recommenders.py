"""Commands that add a recommender without training, and that take things out of the workspace."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from engine.cli.options import Alpha, AttributeName, Choice, Name, Nudge, Strength, pairs, with_choice
from engine.cli.output import remark
from engine.errors import PalateError

Label = Annotated[str, Option("--name", metavar="LABEL", help="What to call it, for --model.")]
Replace = Annotated[bool, Option("--replace", help="Replace a recommender with this label.")]


def import_lists(
    name: Name,
    path: Annotated[Path, Argument(metavar="FILE", help="User, item, and a rank or a score, in any order.")],
    label: Label,
    replace: Replace = False,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=HEADER", help="A field's column, as in rank=Position.")
    ] = None,
    header_row: Annotated[
        int | None, Option(metavar="N", help="The row that holds the headers; 0 for none.")
    ] = None,
    encoding: Annotated[str | None, Option(help="The code page of a file that is not Unicode.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="Settles 1.234 and 1,234.")] = None,
) -> None:
    """Import another system's lists, to evaluate, audit and compare like a model's."""
    from engine import Workspace

    columns = pairs(column, "--column rank=Position")
    header_rows = {} if header_row is None else {"": header_row}
    found = Workspace().import_lists(
        name,
        path,
        label,
        replace,
        columns=columns,
        header_rows=header_rows,
        encoding=encoding,
        decimal=decimal,
    )
    print(*found.notes, sep="\n")
    remark(f"Imported {label}. Next: palate audit {name} --model {shlex.quote(label)}")


@with_choice
def calibrate(
    name: Name,
    label: Label,
    choice: Choice,
    alpha: Alpha = None,
    attribute: AttributeName = None,
    strength: Strength = 1.0,
    nudge: Nudge = 0.0,
    replace: Replace = False,
) -> None:
    """Save a recommender whose lists are aimed at what each diner will go on to choose."""
    from engine import Workspace

    base = choice.load(name, alpha)
    found = Workspace().calibrate(
        name, base.key, label, attribute, strength, nudge, alpha=alpha, replace=replace
    )
    name, column = found.stored.name, found.calibration.attribute
    remark(*found.notes)
    print(f"Saved {label}: {base.label}, calibrated on {column}.")
    remark(f"Next: palate audit {name} --model {shlex.quote(label)} --attribute {shlex.quote(column)}")


def export(
    name: Name,
    path: Annotated[Path | None, Argument(metavar="[FILE.zip]", help="`palate import` restores it.")] = None,
    rows: Annotated[
        bool, Option("--rows", help="Print CSV: user_id,item_id,split,rating,liked,date.")
    ] = False,
) -> None:
    """Write a data set with its recommenders and results as a zip, or print its rows with their split."""
    from engine import Workspace
    from engine.api.tables import to_csv

    if (path is None) != rows:
        raise PalateError("Say what to export: either FILE.zip or --rows.")
    if path is None:
        sys.stdout.write(to_csv(Workspace().rows(name)))
    else:
        remark(*(f"Left out: {problem}" for problem in Workspace().export(name, path)))
        print(f"Wrote {path}.")
