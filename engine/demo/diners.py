"""Simulated diners with planted tastes, and the truth about them.

A diner weighs a recipe by its popularity, times a boost if it is of a favourite cuisine, times a boost if it
holds a favourite ingredient pair, times a tilt along log-kcal. Day after day they draw by those weights from
the recipes that they have not had yet. Some dishes, picked at random, join the menu late.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from engine.data.splits import RECIPE_SHARES
from engine.errors import PalateError

REGIONS = ("North", "East", "South", "West")
HOUSEHOLDS = ("single", "couple", "family")
LAST_DAY = np.datetime64("2025-12-31")
LAUNCH_DAY = LAST_DAY - np.timedelta64(180, "D")  # When the late dishes join the menu.
MAX_TILT = 8.0  # Beyond this a diner would simply eat down the list of the lightest or heartiest recipes.


@dataclass(frozen=True, kw_only=True)
class DinerSettings:
    """With `lean_share`, `cuisines` and `pairs` all 0, diners choose by popularity alone."""

    diners: int = 1600
    seed: int = 0
    history: int = 25  # Median rows per diner.
    history_spread: float = 0.75  # Standard deviation of log rows; 0 gives everyone exactly `history`.
    popularity_spread: float = 1.1  # Standard deviation of log popularity.
    lean_share: float = 0.5  # Share of diners who lean, light or hearty with equal chance.
    strength: float = 0.8  # Median lean, in standard deviations of the cookbook's log-kcal.
    strength_spread: float = 0.25  # Standard deviation of log strength; 0 gives everyone `strength`.
    cuisines: int = 2  # Favourite cuisines per diner.
    cuisine_boost: float = 5.0
    pairs: int = 2  # Favourite ingredient pairs per diner.
    pair_boost: float = 8.0
    pair_recipes: int = 8  # A pair can be a favourite if at least this many recipes hold it.
    late_share: float = 0.1  # Share of the dishes that join the menu on LAUNCH_DAY.


@dataclass(frozen=True)
class Simulation:
    """`users`, `truth` and `probabilities` have one row per diner, in the same order.

    `strength` is how far the expected mean log-kcal of the diner's history lies from that of an equally long
    history chosen by popularity alone, in standard deviations. It falls short of the settings only where the
    cookbook has too few light or hearty recipes to fill a long history.
    """

    interactions: pd.DataFrame  # user_id, recipe_id, rating, date
    users: pd.DataFrame  # user_id, region, household: neither has any bearing on taste
    truth: pd.DataFrame  # user_id, lean, strength, pairs, cuisines
    probabilities: pd.DataFrame  # user_id by recipe_id: rows sum to 1, with the whole menu on offer


def simulate(cookbook: pd.DataFrame, settings: DinerSettings) -> Simulation:
    """Diners for a table from `read_cookbook`. The same settings give the same diners."""
    if not 0 < settings.history < len(cookbook):
        raise PalateError(f"No history can have {settings.history} rows. Use 1 to {len(cookbook) - 1}.")
    rng = np.random.default_rng(settings.seed)
    user_ids = pd.Index([f"d{user + 1:04d}" for user in range(settings.diners)], name="user_id")
    popularity = rng.normal(0, settings.popularity_spread, len(cookbook))  # All weights are logs.
    lengths = _history_lengths(rng, settings, len(cookbook))

    cuisines, in_cuisine = _favourites(rng, _by_cuisine(cookbook), settings.diners, settings.cuisines)
    pairs, has_pair = _favourites(rng, _by_pair(cookbook, settings), settings.diners, settings.pairs)
    liking = np.log(settings.cuisine_boost) * in_cuisine + np.log(settings.pair_boost) * has_pair

    log_calories = np.log(cookbook["calories"].to_numpy(float))
    heaviness = (log_calories - log_calories.mean()) / log_calories.std()
    direction = rng.choice([-1, 1], settings.diners) * (rng.random(settings.diners) < settings.lean_share)
    wanted = direction * settings.strength * rng.lognormal(0, settings.strength_spread, settings.diners)
    neutral = _expected_heaviness(np.broadcast_to(popularity, liking.shape), lengths, heaviness)
    # Diners with no lean are tilted too, or a love of pastry would be a lean that the truth does not record.
    taste = liking + _tilt(popularity + liking, lengths, heaviness, neutral + wanted)[:, None] * heaviness
    log_weights = popularity + taste
    shift = _expected_heaviness(log_weights, lengths, heaviness) - neutral
    weights = np.exp(log_weights)

    calendar = np.random.default_rng([settings.seed, 1])
    late, dates = calendar.random(len(cookbook)) < settings.late_share, _dates(calendar, lengths)
    users, items = _histories(rng, log_weights, lengths, late, _rows_before_launch(dates, lengths))
    interactions = pd.DataFrame(
        {
            "user_id": user_ids[users],
            "recipe_id": cookbook["recipe_id"].to_numpy()[items],
            "rating": _ratings(rng, taste, users, items),
            "date": dates,
        }
    )
    return Simulation(
        interactions=interactions,
        users=pd.DataFrame(
            {
                "user_id": user_ids,
                "region": rng.choice(REGIONS, settings.diners),
                "household": rng.choice(HOUSEHOLDS, settings.diners),
            }
        ),
        truth=pd.DataFrame(
            {
                "user_id": user_ids,
                "lean": np.array(["light", "none", "hearty"])[direction + 1],
                "strength": np.abs(direction * shift).round(3),
                "pairs": pairs,
                "cuisines": cuisines,
            }
        ),
        probabilities=pd.DataFrame(
            weights / weights.sum(axis=1, keepdims=True),
            index=user_ids,
            columns=pd.Index(cookbook["recipe_id"]),
        ),
    )


def _history_lengths(rng: np.random.Generator, settings: DinerSettings, items: int) -> np.ndarray:
    lengths = settings.history * rng.lognormal(0, settings.history_spread, settings.diners)
    return lengths.round().clip(min(5, settings.history), max(items // 3, settings.history)).astype(int)


def _by_cuisine(cookbook: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: (cookbook["cuisine"] == name).to_numpy() for name in sorted(set(cookbook["cuisine"]))}


def _by_pair(cookbook: pd.DataFrame, settings: DinerSettings) -> dict[tuple[str, str], np.ndarray]:
    held = [set(combinations(sorted(ingredients), 2)) for ingredients in cookbook["ingredients"]]
    counts = Counter(pair for pairs in held for pair in pairs)
    common = sorted(pair for pair, count in counts.items() if count >= settings.pair_recipes)
    return {pair: np.array([pair in pairs for pairs in held]) for pair in common}


def _favourites(
    rng: np.random.Generator, options: dict, users: int, count: int
) -> tuple[list[list], np.ndarray]:
    """Each user's `count` favourites among the options, and a [users, items] mask of the items they cover."""
    if count > len(options):
        raise PalateError(f"The cookbook offers {len(options)} favourites, not {count}. Ask for fewer.")
    names = list(options)
    picks = rng.random((users, len(names))).argsort(axis=1)[:, :count]
    covered = np.array(list(options.values()))[picks].sum(axis=1) > 0
    return [[names[pick] for pick in row] for row in picks], covered


def _expected_heaviness(log_weights: np.ndarray, lengths: np.ndarray, heaviness: np.ndarray) -> np.ndarray:
    """Per user, the expected mean `heaviness` of a history drawn without replacement.

    Let each item arrive after an exponential wait at the rate of its weight: a history is the first arrivals.
    Fixing the cut-off time at which that many are expected is a close approximation.
    """
    weights = np.exp(log_weights - log_weights.max(axis=1, keepdims=True))
    time = lengths / weights.sum(axis=1)
    while True:  # Newton's method, which climbs a concave curve from below and so cannot overshoot.
        absent = np.exp(-weights * time[:, None])
        arrived = (1 - absent).sum(axis=1)
        if np.allclose(arrived, lengths, rtol=1e-4):
            return (1 - absent) @ heaviness / arrived
        time += (lengths - arrived) / (weights * absent).sum(axis=1)


def _tilt(
    log_weights: np.ndarray, lengths: np.ndarray, heaviness: np.ndarray, target: np.ndarray
) -> np.ndarray:
    """Per user, the slope along `heaviness` that brings the history's expected mean to `target`."""
    tilt = np.zeros(len(target))
    for step in MAX_TILT / 2.0 ** np.arange(1, 14):  # Bisection.
        miss = target - _expected_heaviness(log_weights + tilt[:, None] * heaviness, lengths, heaviness)
        tilt += step * np.sign(miss) * (np.abs(miss) > 1e-4)
    return tilt


def _rows_before_launch(dates: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Per user, how many choices are made without the late dishes.

    Rows are split within each user, so this covers their train and valid rows: no model meets a late dish.
    """
    earlier = np.add.reduceat((dates < LAUNCH_DAY).astype(int), lengths.cumsum() - lengths)
    return np.maximum(earlier, np.ceil(lengths * (1 - RECIPE_SHARES[1])).astype(int))


def _histories(
    rng: np.random.Generator, log_weights: np.ndarray, lengths: np.ndarray, late: np.ndarray, wait: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """User and item of every row, in order. A user's first `wait` rows hold no `late` item.

    Each item arrives after an exponential wait at the rate of its weight, which draws without replacement.
    """
    arrivals = np.exp(-(log_weights + rng.gumbel(size=log_weights.shape)))
    regular = np.sort(arrivals[:, ~late], axis=1)
    arrivals[:, late] += np.take_along_axis(regular, wait.clip(max=regular.shape[1])[:, None] - 1, axis=1)
    order = np.argsort(arrivals, axis=1)
    users, places = np.nonzero(np.arange(order.shape[1]) < lengths[:, None])
    return users, order[users, places]


def _ratings(rng: np.random.Generator, taste: np.ndarray, users: np.ndarray, items: np.ndarray) -> np.ndarray:
    """Mostly fours and fives, as on recipe sites, and higher where the recipe suits the diner."""
    fit = pd.Series(taste[users, items])
    fit -= fit.groupby(users).transform("mean")
    generosity = rng.normal(0, 0.35, size=len(taste))[users]
    quality = rng.normal(0, 0.3, size=len(taste.T))[items]
    stars = 4.2 + 0.3 * fit.to_numpy() + generosity + quality + rng.normal(0, 0.7, len(users))
    return stars.round().clip(1, 5).astype(int)


def _dates(rng: np.random.Generator, lengths: np.ndarray) -> np.ndarray:
    """Distinct rising days for each user, who joined one to three years before the last day."""
    memberships = np.maximum(rng.integers(365, 3 * 365, len(lengths)), lengths)
    days_ago = [
        np.sort(rng.choice(days, length, replace=False))[::-1]
        for days, length in zip(memberships, lengths, strict=True)
    ]
    return LAST_DAY - np.concatenate(days_ago).astype("timedelta64[D]")
