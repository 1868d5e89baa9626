"""What calibration at strength 1 gains and costs, on the test rows of the demo and of two real data sets.

SCHGN is trained with three seeds. Name any of the data sets to measure only those.
"""

import sys
import tempfile

import pandas as pd

from benchmarks.common import real_dataset
from engine import Workspace
from engine.api.recommender import Recommender

RUNS = (("schgn", {"seed": 0}), ("schgn", {"seed": 1}), ("schgn", {"seed": 2}), ("ease", {}))


def row(name: str, recommender: Recommender) -> dict[str, str]:
    audit = recommender.audit(protocol="full")
    fix, words = audit.fix(), audit.words
    gaps = [fix.changes(audit.group(group))["kcal_gap"] for group in ("light", "none", "hearty")]
    quality, mix = fix.changes()["ndcg@10"], fix.changes()["miscalibration_held_out"]
    low, high = (end / quality.before for end in (quality.difference.low, quality.difference.high))
    return {
        "Data": name,
        "Model": recommender.label,
        "Gaps before": ", ".join(words.figure("kcal_gap", gap.before) for gap in gaps),
        "After": ", ".join(words.figure("kcal_gap", gap.after) for gap in gaps),
        "NDCG@10": f"{quality.before:.4f} to {quality.after:.4f}",
        "Change": f"{quality.relative:+.1%} ({low:+.1%} to {high:+.1%})",
        "Mismatch with later choices": f"{mix.before:.2f} to {mix.after:.2f}",
    }


def shared_gap(recommender: Recommender, attribute: str) -> str:
    """Everyone's gap, as a share of what they go on to choose."""
    audit = recommender.audit(protocol="full", attribute=attribute)
    chosen = audit.measures.table[audit.names.chosen].mean()
    fixed, nudged = (audit.fix(nudge=nudge).changes()[audit.names.gap] for nudge in (0, -10))
    return (
        f"{attribute}: {fixed.before / chosen:+.1%} before, {fixed.after / chosen:+.1%} after, "
        f"{nudged.after / chosen:+.1%} with a nudge of -10%"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(home)
        for name in sys.argv[1:] or ("demo", "allrecipes-dense", "foodcom-dense"):
            if name not in workspace.names():
                workspace.add(name, real_dataset(name))
            rows = [row(name, workspace.train(name, model, **settings)) for model, settings in RUNS]
            print(pd.DataFrame(rows).to_string(index=False), flush=True)
            for attribute in workspace.dataset(name).attributes:
                print(shared_gap(workspace.load(name, "schgn"), attribute))
