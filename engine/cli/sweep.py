"""`palate sweep`."""

from typing import Annotated

from typer import Option

from engine.cli.options import Choice, Device, Name, Preset
from engine.cli.output import print_table, remark, valid_ndcg
from engine.cli.progress import progress_bar


def sweep(
    name: Name,
    model: Annotated[str | None, Option(help="schgn by default; bcpmlp on data without recipes.")] = None,
    preset: Preset = None,
    other: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A setting for every checkpoint.")
    ] = None,
    device: Device = "auto",
    all_users: Annotated[
        bool, Option("--all-users", help="On large data, evaluate every user and not a seeded sample.")
    ] = False,
) -> None:
    """Train and evaluate the Tune page's grid, the ablations and extra seeds. Run it again to resume."""
    from engine import Workspace
    from engine.api.sweep import fill, grid

    workspace, settings = Workspace(), Choice(preset=preset, other=other).settings
    del settings["model"], settings["device"]
    specs = grid(workspace.dataset(name), model, **settings)
    cached = {checkpoint.spec for checkpoint in workspace.checkpoints(name)}
    remark(f"{len(specs)} checkpoints, of which {len(set(specs) - cached)} need training.")
    rows = []
    with progress_bar() as report:
        for recommender in fill(workspace.context(name), specs, device, all_users, report):
            checkpoint = recommender.checkpoint
            state = "cached" if checkpoint.spec in cached else f"trained in {checkpoint.seconds:.0f} s"
            rows.append((recommender.label, valid_ndcg(checkpoint.valid), state))
            remark(f"{len(rows)} of {len(specs)}: {recommender.label}, {state}")
    print_table(("checkpoint", "valid NDCG@10", ""), rows)
