"""An attribute as audits and calibrations count it."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.data.attributes import Attribute, find_attribute
from engine.data.dataset import Dataset


def default_attribute(data: Dataset) -> str | None:
    """Calories or, without them, the first attribute that there is."""
    return next(iter(data.attributes), None)


def counted(data: Dataset, name: str, estimated: bool = True) -> Attribute:
    """The attribute of that name, with estimated calories blank unless they are wanted.

    The same arguments give the same object, so that it can key a cache. Raises PalateError for another name.
    """
    attribute = find_attribute(data.attributes, name)
    return _without_estimates(data, attribute) if attribute.is_calories and not estimated else attribute


@lru_cache(maxsize=4)
def _without_estimates(data: Dataset, calories: Attribute) -> Attribute:
    return replace(calories, values=np.where(data.items["calories_estimated"], np.nan, calories.values))
