"""Simulated diners whose truth is known, and models built to be fair or unfair to them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from engine.analysis.audit.measures import Measures
from engine.analysis.audit.result import Audit
from engine.analysis.calibration.calibrator import CANDIDATES
from engine.analysis.groups.grouping import Group, Grouping
from engine.analysis.groups.lean import calorie_leans, find_leans
from engine.analysis.groups.rules import group_users
from engine.data.build import build_dataset
from engine.data.dataset import Dataset, Split
from engine.demo.cookbook import read_cookbook
from engine.demo.diners import DinerSettings, simulate
from engine.evaluation.lists import evaluate_lists
from engine.evaluation.result import Protocol
from engine.paths import ASSETS

POPULARITY_ALONE = DinerSettings(lean_share=0, cuisines=0, pairs=0)


class Kitchen(NamedTuple):
    """`truth` and `log_taste`, [users, items], are in the data set's order."""

    data: Dataset
    truth: pd.DataFrame
    log_taste: np.ndarray


def kitchen(settings: DinerSettings, all_train: bool = False) -> Kitchen:
    cookbook = read_cookbook(ASSETS / "cookbook")
    simulation = simulate(cookbook, settings)
    rows = simulation.interactions.rename(columns={"recipe_id": "item_id"})
    recipes = cookbook.rename(columns={"recipe_id": "item_id"})[["item_id", "calories"]]
    rows = rows.drop(columns="rating", errors="ignore")  # The truth is of choices, liked or not.
    data = build_dataset(rows.assign(split=Split.TRAIN) if all_train else rows, recipes, simulation.users)[0]
    users, items = data.users["user_id"], data.items["item_id"]
    taste = simulation.probabilities.loc[users, items].to_numpy()
    return Kitchen(data, simulation.truth.set_index("user_id").loc[users], np.log(taste))


def false_flags(lengths: list[int], diners: int, seed: int) -> pd.Series:
    """The share flagged at each history length, when all of those lengths share one data set."""
    data, _, log_taste = kitchen(replace(POPULARITY_ALONE, diners=1, seed=seed))
    rng, length = np.random.default_rng(seed), np.repeat(lengths, diners)
    places = np.argsort(np.argsort(-(log_taste + rng.gumbel(size=(len(length), data.n_items)))))
    flagged = (
        find_leans(
            csr_array((places < length[:, None]).astype(np.float32)), data.attributes["calories"]
        ).labels
        != "none"
    )
    return pd.Series(flagged).groupby(length).mean()


def power(strength: float, rows: int, diners: int, seed: int) -> float:
    """The share of leans found, in the right direction, where half of the diners lean by this much."""
    settings = DinerSettings(
        diners=diners, seed=seed, history=rows, history_spread=0, strength=strength, strength_spread=0
    )
    data, truth, _ = kitchen(settings, all_train=True)
    leaning = (truth["lean"] != "none").to_numpy()
    return float((calorie_leans(data).labels == truth["lean"].to_numpy())[leaning].mean())


def true_taste(simulated: Kitchen, seed: int) -> np.ndarray:
    """Scores whose order is a sample from each diner's own taste."""
    return simulated.log_taste + np.random.default_rng([seed, 1]).gumbel(size=simulated.log_taste.shape)


def too_heavy_for_light_eaters(simulated: Kitchen, seed: int, tilt: float = 0.5) -> np.ndarray:
    """The same, but tilted to heavier dishes, per unit of log-kcal, for diners who truly lean light."""
    light = (simulated.truth["lean"] == "light").to_numpy()
    return true_taste(simulated, seed) + tilt * np.outer(light, np.log(simulated.data.calories))


def measure(data: Dataset, scores: np.ndarray, attribute: str | None = None) -> Measures:
    protocol = Protocol()
    unseen = np.where(data.seen.toarray() > 0, -np.inf, scores)[protocol.users(data)]
    lists = np.argsort(-unseen, kind="stable")[:, :CANDIDATES]
    lists[np.take_along_axis(unseen, lists, 1) == -np.inf] = -1
    return Measures(evaluate_lists(lists, data, protocol), attribute)


def audit(data: Dataset, scores: np.ndarray, rule: str = "lean", attribute: str | None = None) -> Audit:
    return Audit(measure(data, scores, attribute), group_users(data, rule, attribute=attribute), {})


def audit_at_random(measures: Measures, chances: np.ndarray, rng: np.random.Generator) -> Audit:
    """chances: of each group, as [groups], or as [users, groups] to let them depend on the user."""
    draws = rng.random((measures.evaluation.data.n_users, 1))
    groups = tuple(Group(*[f"Group {number}"] * 3) for number in range(chances.shape[-1]))
    return Audit(measures, Grouping("random", "", groups, (draws > chances.cumsum(-1)[..., :-1]).sum(1)), {})


def by_length_alone(data: Dataset) -> np.ndarray:
    """Chances of two groups, the first of which gets the longer histories."""
    first = 0.1 + 0.8 * pd.Series(data.activity).rank(pct=True).to_numpy()
    return np.column_stack([first, 1 - first])
