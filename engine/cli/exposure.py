"""The command that shows the dish's side."""

import sys
from typing import Annotated

from typer import Option

from engine.cli.options import Alpha, Choice, Name, with_choice
from engine.cli.output import remark
from engine.cli.progress import progress_bar


@with_choice
def exposure(
    name: Name,
    choice: Choice,
    k: Annotated[int, Option("-k", help="The length of each list.")] = 10,
    alpha: Alpha = None,
) -> None:
    """Print CSV with a row for each recipe: how often it is offered, and how often it is chosen."""
    from engine.api.tables import to_csv

    with progress_bar() as report:
        found = choice.load(name, alpha).exposure(k, protocol="full", report=report)
    sys.stdout.write(to_csv(found.table()))
    remark(
        f"Counted the top {k} of {found.diners:,} users with liked test rows. "
        f"Never offered: {len(found.never_offered):,} of {found.data.n_items:,} items."
    )
