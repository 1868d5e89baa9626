"""False alarms and planted leans for each nutrient of foodcom-dense, with its own lengths and popularity."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.common import real_dataset
from engine.analysis.audit.overview import Overview
from engine.analysis.calibration.calibrator import K
from engine.analysis.groups.lean import HIGH, LOW, NONE, leans_in
from engine.data.dataset import Dataset
from engine.evaluation.lists import evaluate_lists
from engine.evaluation.result import Protocol

NULL_SETS, OVERVIEWS = 5, 60
LEAN = 0.8  # In standard deviations of the compressed value.
LEANING = 0.2  # The share of diners, half each way.


def redrawn(data: Dataset, seed: int, pull: np.ndarray | float = 0.0) -> tuple[Dataset, np.ndarray]:
    """The same diners, who choose as often as before but by popularity plus `pull`, [users, items].

    Also returns a list for each, drawn from the same taste.
    """
    rng, counts = np.random.default_rng(seed), np.diff(data.known.indptr)
    merit = np.log(data.known.sum(0) + 0.5) + pull + rng.gumbel(size=data.known.shape)
    order, rows, lists = np.argsort(-merit), [], []
    for user, count in enumerate(counts):
        # Shuffled, since draws without replacement take the favourites first.
        drawn = rng.permutation(order[user, : count + K])
        rows.append(drawn[:count])
        lists.append(drawn[count:])
    table = data.rows[["user", "split", "date"]].assign(item=np.concatenate(rows), rating=np.nan)
    return replace(data, rows=table.sort_values(["user", "item"], ignore_index=True)), np.stack(lists)


def flagged_by_chance(data: Dataset) -> pd.Series:
    sets = [redrawn(data, seed)[0] for seed in range(NULL_SETS)]
    return pd.DataFrame(
        {name: (leans_in(null, one).codes != NONE).mean() for name, one in null.attributes.items()}
        for null in sets
    ).mean()


def found(data: Dataset, name: str) -> tuple[float, float]:
    """The shares of planted leans found in the right direction: of all, and of those with 20 train rows."""
    values = data.attributes[name].compressed
    standardised = np.nan_to_num((values - np.nanmean(values)) / np.nanstd(values))
    side = np.random.default_rng(0).choice(
        [-1, 0, 1], data.n_users, p=[LEANING / 2, 1 - LEANING, LEANING / 2]
    )
    planted = redrawn(data, 0, LEAN * np.outer(side, standardised))[0]
    right = leans_in(planted, planted.attributes[name]).codes == np.where(side < 0, LOW, HIGH)
    return float(right[side != 0].mean()), float(right[(side != 0) & (planted.activity >= 20)].mean())


def overviews_with_a_clear_gap(data: Dataset) -> float:
    protocol, alarms = Protocol(), []
    for seed in range(OVERVIEWS):
        null, lists = redrawn(data, seed)
        alarms.append(Overview(evaluate_lists(lists[protocol.users(null)], null, protocol)).gaps[0].is_clear)
    return float(np.mean(alarms))


if __name__ == "__main__":
    foodcom = real_dataset("foodcom-dense")
    power = {name: found(foodcom, name) for name in foodcom.attributes}
    shares = pd.DataFrame(power, ["Planted leans found", "With 20 or more train rows"]).T
    print(shares.assign(**{"Flagged by chance": flagged_by_chance(foodcom)}).map("{:.1%}".format).to_string())
    alarms = overviews_with_a_clear_gap(foodcom)
    print(f"Overviews of fair lists with any clear gap, of {OVERVIEWS}: {alarms:.1%}")
