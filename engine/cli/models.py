"""Commands that make and list checkpoints."""

import shlex

from engine.cli.options import Choice, Name, options_for, with_choice
from engine.cli.output import print_table, remark, valid_ndcg
from engine.cli.progress import progress_bar


def list_() -> None:
    """List the data sets, and their recommenders by the options that choose them."""
    from engine import Workspace

    listing = Workspace().listing()
    for stored, checkpoints in listing.checkpoints.items():
        sizes = f"{stored.n_users:,} users, {stored.n_items:,} items, {stored.n_rows:,} rows"
        print(f"{stored.name}: {sizes}{' (simulated diners)' if stored.simulated else ''}")
        if checkpoints:
            rows = [
                (f"  {valid_ndcg(c.valid)}", f"{c.seconds:.0f} s on {c.device}", options_for(c))
                for c in checkpoints
            ]
            print_table(("  valid NDCG@10", "trained in", "checkpoint"), rows)
        for saved in listing.saved[stored]:
            print(f"  {saved.kind}: --model {shlex.quote(saved.label)}")
    remark(*listing.problems)


@with_choice
def train(name: Name, choice: Choice) -> None:
    """Train a model and store its checkpoint. One that exists with the same settings is kept."""
    from engine import Workspace

    with progress_bar() as report:
        checkpoint = Workspace().train(name, report=report, **choice.settings).checkpoint
    remark(*checkpoint.notes)
    print(
        f"{checkpoint.label} on {name}: valid NDCG@10 {valid_ndcg(checkpoint.valid)}, "
        f"trained in {checkpoint.seconds:.0f} s on {checkpoint.device}."
    )
