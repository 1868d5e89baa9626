"""`palate compare`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from engine.cli.options import Name, ProtocolName
from engine.cli.output import print_table, remark, write_file
from engine.cli.progress import progress_bar
from engine.errors import PalateError

if TYPE_CHECKING:
    import pandas as pd


def compare(
    name: Name,
    metric: Annotated[str, Option(help="Such as ndcg@10, recall@20, coverage@10, auc or cer.")] = "ndcg@10",
    protocol: ProtocolName = "full",
    against: Annotated[
        str | None, Option(help="The model that differences are from; the best by default.")
    ] = None,
    train: Annotated[bool, Option("--train", help="First train each model that has no checkpoint.")] = False,
    csv: Annotated[Path | None, Option(metavar="FOLDER", help="Write every table there, as CSV.")] = None,
) -> None:
    """Set the recommenders side by side, and say which differences are real."""
    from engine import Workspace
    from engine.analysis.comparison.published import NOTE
    from engine.api.constants import parse_metric
    from engine.api.sweep import untrained_models
    from engine.api.tables import to_csv

    parse_metric(metric)
    workspace = Workspace()
    with progress_bar() as report:
        if train:
            specs, refusals = untrained_models(workspace.context(name))
            remark(*refusals)
            for spec in specs:
                remark(f"Training {spec.label}")
                workspace.train(name, spec.model, report=report)
        tables = workspace.compare(name, metric, protocol, against, report)
    board = tables["leaderboard"]
    users, tested = board["users"].iloc[0], workspace.dataset(name).test.sum(1).astype(bool).sum()
    whom = f"{users:,} users" if users == tested else f"a seeded sample of {users:,} of {tested:,} users"
    print(f"{metric} on {name}: {protocol} protocol, {whom}, against {board['against'].iloc[0]}")
    _print_changes(board["model"], board, "seed_spread")
    if (ablations := tables.get("ablations")) is not None:
        print("\nAblations, against the whole model")
        _print_changes(ablations["model"] + " without " + ablations["without"], ablations, "spread_to_clear")
    if (published := tables.get("published")) is not None:
        print(f"\n{NOTE}")
        print_table(list(published.columns), published.itertuples(index=False))
    if (notes := tables.get("notes")) is not None:
        print("", *notes["note"], sep="\n")
    if csv:
        try:
            csv.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise PalateError(
                f"Could not write in {csv}: {error.strerror}. Choose another folder."
            ) from error
        for title, table in tables.items():
            write_file(csv / f"{title}.csv", to_csv(table), "utf-8-sig")
        remark(f"Wrote {', '.join(tables)} to {csv}.")


def _print_changes(labels: "pd.Series", table: "pd.DataFrame", spread: str) -> None:
    def cells(label: str, row: Any) -> tuple[str, ...]:
        paired = f"{row['change']:+.4f}", f"{row['change_low']:+.4f} to {row['change_high']:+.4f}"
        return (
            label,
            f"{row['mean']:.4f}",
            f"{row['low']:.4f} to {row['high']:.4f}",
            "one seed" if math.isnan(row[spread]) else f"{row[spread]:.4f}",
            *(("", "") if row["verdict"] == "reference" else paired),
            row["verdict"],
        )

    header = ("model", "mean", "95% interval", "seed spread", "change", "95% interval", "verdict")
    print_table(header, map(cells, labels, table.to_dict("records")))
