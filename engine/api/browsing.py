"""What can be asked of a data set without a recommender: search, its profile, and who a user is."""

from engine.analysis.audit.figures import diner_notes
from engine.analysis.audit.words import listed
from engine.analysis.diners import (
    calorie_halves,
    contrasting,
    favourite_ingredients,
    history,
    lean_of,
    liked_history,
    mean_kcal,
    random_user,
)
from engine.analysis.histogram import calorie_bins, shares
from engine.analysis.profile import by_calories, profile
from engine.analysis.search import search_ingredients, search_items, search_users
from engine.illustration import illustrate

__all__ = [
    "by_calories",
    "calorie_bins",
    "calorie_halves",
    "contrasting",
    "diner_notes",
    "favourite_ingredients",
    "history",
    "illustrate",
    "lean_of",
    "liked_history",
    "listed",
    "mean_kcal",
    "profile",
    "random_user",
    "search_ingredients",
    "search_items",
    "search_users",
    "shares",
]
