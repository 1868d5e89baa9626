"""`python -m engine.demo` rebuilds the demo."""

from typing import Annotated

import typer

from engine.cli.progress import progress_bar
from engine.demo.build import build_checkpoints, build_data


def main(
    keep_data: Annotated[
        bool, typer.Option(help="Keep the data set; train only missing checkpoints.")
    ] = False,
) -> None:
    """Rebuild assets/demo from assets/cookbook. The pictures' features need microsoft/resnet-50."""
    with progress_bar() as report:
        if not keep_data:
            build_data(report)
        build_checkpoints(report)


typer.run(main)
