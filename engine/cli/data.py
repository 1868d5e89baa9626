"""Commands that add and remove data sets."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, confirm

from engine.cli.options import Name
from engine.cli.output import progress_bar
from engine.errors import PalateError

Replace = Annotated[bool, Option("--replace", help="Replace a data set of this name.")]


def import_(
    path: Annotated[Path, Argument(help="A folder, a zip or a file.")],
    name: Annotated[str, Option(help="What to call the data set.")],
    replace: Replace = False,
    min_rating: Annotated[float | None, Option(help="Drop rows rated below this.")] = None,
    min_user_rows: Annotated[int, Option(help="Drop users with fewer rows.")] = 0,
    min_item_rows: Annotated[int, Option(help="Drop items with fewer rows.")] = 0,
    split: Annotated[
        Literal["auto", "random", "user-date", "global-date"], Option(help="auto keeps a split in the files.")
    ] = "auto",
    seed: Annotated[int, Option(help="The seed of the split.")] = 0,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=HEADER", help="A field's column, as in rating=Sterne.")
    ] = None,
    encoding: Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="Settles 1.234 and 1,234.")] = None,
    date_order: Annotated[
        Literal["day-first", "month-first"] | None, Option(help="Settles 03/04/2024.")
    ] = None,
    ingredient_separator: Annotated[str | None, Option(help="What joins a recipe's ingredients.")] = None,
    weights: Annotated[Path | None, Option(help="A folder with ResNet-50, in place of the download.")] = None,
    features: Annotated[
        bool, Option(help="Let models use the photos; otherwise they are only shown.")
    ] = True,
) -> None:
    """Import a data set, and print what was kept, merged and dropped."""
    from engine import Workspace

    if wrong := [choice for choice in column or [] if "=" not in choice]:
        raise PalateError(
            f"--column cannot read {wrong[0]!r}. Write a field and its header, as in rating=Sterne."
        )
    with progress_bar() as report:
        stored = Workspace().import_data(
            path,
            name,
            replace=replace,
            weights=weights,
            features=features,
            report=report,
            min_rating=min_rating,
            min_user_rows=min_user_rows,
            min_item_rows=min_item_rows,
            split=split,
            seed=seed,
            columns=dict(choice.split("=", 1) for choice in column or []),
            encoding=encoding,
            decimal=decimal,
            date_order=date_order,
            ingredient_separator=ingredient_separator,
        )
    print(*stored.notes, f"Imported {name}. Next: palate train {name} --model ease", sep="\n")


def delete(name: Name, yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False) -> None:
    """Delete a data set, with its checkpoints and results."""
    from engine import Workspace

    if not yes:
        confirm(f"Delete {name} with its checkpoints and results?", abort=True, err=True)
    Workspace().delete(name)
    print(f"Deleted {name}.")
