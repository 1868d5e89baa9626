"""The scale of a data set's ratings, and the line below which a rating is a dislike."""

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, RatingScale
from engine.errors import PalateError

SET_THE_LINE = "set the lowest rating that counts as liked with --min-rating (0 turns dislikes off)"
STRAY_SHARE = 0.02
FEWEST_TO_TELL_STRAYS = 20


def rating_scale(ratings: pd.Series, min_rating: float | None) -> RatingScale | None:
    """None without ratings. Unless `min_rating` gives the line, raises PalateError if the scale is in doubt.

    The line is at half of the top, or at 0 on a scale such as -2 to 2. Equal ratings have none.
    """
    values, counts = np.unique(ratings.dropna(), return_counts=True)
    if not len(values):
        if min_rating:
            raise PalateError("A minimum rating needs a rating column. Add one, or leave the minimum out.")
        return None
    low, high = float(values[0]), float(values[-1])
    if min_rating and min_rating > high:
        raise PalateError(f"No rating reaches {min_rating:g}: the highest is {high:g}. Lower it.")
    if min_rating is not None:
        return RatingScale(low, high, float(min_rating) or None)
    if low == high:
        return RatingScale(low, high, None)
    if (at := _first_stray(values, counts)) is not None:
        raise PalateError(
            f"The rating {high:g} would set the scale, but all except {counts[at:].sum():,} of "
            f"{counts.sum():,} ratings are {values[at - 1]:g} or less. Correct it, or read it as no rating "
            f"with --unrated {high:g}, or {SET_THE_LINE}."
        )
    if low < 0 and not np.isclose(-low, high, rtol=0.1):
        raise PalateError(
            f"The rating {low:g} would set the scale, as {low:g} to {high:g}. If it stands for no rating, "
            f"say so with --unrated {low:g}. Otherwise {SET_THE_LINE}."
        )
    return RatingScale(low, high, high / 2 if low >= 0 else 0.0)


def dislike_notes(data: Dataset, line_was_given: bool) -> list[str]:
    """The scale and the counts. Raises PalateError if the default line makes most rows dislikes."""
    if (scale := data.scale) is None:
        return []
    span = f"Ratings run from {scale.low:g} to {scale.high:g}"
    if scale.dislike_below is None:
        return [f"{span if scale.low < scale.high else f'Every rating is {scale.low:g}'}. None is a dislike."]
    ratings = data.rows["rating"]
    dislikes, unrated = int((~data.is_liked(ratings)).sum()), int(ratings.isna().sum())
    if not line_was_given and dislikes > len(ratings) / 2:
        raise PalateError(
            f"{span}, so {dislikes:,} of {len(ratings):,} rows would be dislikes, rated below "
            f"{scale.dislike_below:g}. If that is right, say --min-rating {scale.dislike_below or -0.01:g}. "
            f"Otherwise {SET_THE_LINE}, or name a value that stands for no rating with --unrated."
        )
    notes = [
        f"{span}, and one below {scale.dislike_below:g} is a dislike: "
        f"{dislikes:,} disliked and {len(ratings) - dislikes:,} liked"
        + (f", of which {unrated:,} without a rating." if unrated else ".")
    ]
    if scale.low == 0 and scale.high > 1 and (zeros := int(ratings.eq(0).sum())):
        notes.append(f"Dislikes rated 0: {zeros:,}. If 0 stands for no rating, import with --unrated 0.")
    return notes


def _first_stray(values: np.ndarray, counts: np.ndarray) -> int | None:
    """The position in the sorted `values` from which on they do not belong to the scale, or None.

    Strays are a few ratings that stand apart from the rest or are far rarer than the value below them, or a
    top value far beyond all the others, however common it is, such as 99 for "not rated".
    """
    total, steps = counts.sum(), np.diff(values)
    if total >= FEWEST_TO_TELL_STRAYS:
        above = np.cumsum(counts[::-1])[::-1][1:]
        apart = (steps > 1.5 * np.median(steps)) & (steps > 0.1 * abs(values[:-1]))
        stray = (above <= max(1, STRAY_SHARE * total)) & (apart | (above < STRAY_SHARE * counts[:-1]))
        if stray.any():
            return int(stray.argmax()) + 1
    far = len(steps) >= 3 and steps[-1] > 3 * steps[:-1].max() and values[-1] > 1.5 * values[-2]
    return len(steps) if far else None
