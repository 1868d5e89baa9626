"""Which column holds what: the fields of each table, and the headers that people give them."""

import re
from collections.abc import Sequence

from engine.errors import PalateError

# Spelt as `plain` leaves them. Where a table has several, the group that comes first wins.
USER = (
    "userid",
    "dinerid customerid memberid reviewerid authorid clientid uid userno",
    "user diner customer member reviewer username",
)
ITEM = ("recipeid itemid", "dishid mealid foodid productid movieid filmid businessid iid recipeno")
FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "interactions": {
        "user_id": USER,
        "item_id": (*ITEM, "recipe item dish meal product movie"),
        "rating": ("rating", "ratings stars score starrating userrating"),
        "date": (
            "date",
            "timestamp datetime ratedat createdat reviewdate datelastmodified datesubmitted orderdate",
            "time created",
        ),
        "order_id": ("orderid", "orderno ordernumber orderref basketid receiptid receiptno transactionid"),
        "split": ("split", "set subset partition"),
    },
    "recipes": {
        "item_id": (*ITEM, "id", "recipe item"),
        "name": ("name", "recipename title recipetitle dishname itemname", "dish", "recipe"),
        "calories": (
            "calories",
            "kcal calorieskcal energykcal kilocalories calorie cal cals caloriesperserving kcalperserving",
            "caloriesperservingkcal energykcalperserving",
        ),
        "calories_estimated": ("caloriesestimated",),
        "ingredients": ("ingredients", "ingredient ingredientlist ingredientslist ingredientnames"),
        "image": ("image", "photo picture img imagepath imagefile imagename photopath", "imageurl photourl"),
    },
    "users": {"user_id": (*USER, "id")},
}
REQUIRED = ("user_id", "item_id")
KNOWN = frozenset(
    word
    for fields in FIELDS.values()
    for groups in fields.values()
    for group in groups
    for word in group.split()
)


def plain(header: str) -> str:
    """`User ID`, `userId` and `user_id` are one header."""
    return re.sub(r"[\W_]+", "", header).casefold()


def candidates(headers: Sequence[str], role: str, name: str) -> list[int]:
    """The positions of the headers that fit a field best."""
    for group in FIELDS[role][name]:
        if found := [at for at, header in enumerate(headers) if plain(header) in group.split()]:
            return found
    return []


def role_of(headers: Sequence[str]) -> str | None:
    """What a table holds, to judge by its headers alone."""

    def has(role: str, *names: str) -> bool:
        return all(candidates(headers, role, name) for name in names)

    if has("interactions", *REQUIRED):
        return "interactions"
    if has("recipes", "item_id") and has_recipe_details(headers):
        return "recipes"
    if has("interactions", "user_id"):
        return "users"
    return "recipes" if has("recipes", "item_id", "name") else None


def has_recipe_details(headers: Sequence[str]) -> bool:
    return any(candidates(headers, "recipes", name) for name in ("calories", "ingredients"))


def match(table: str, headers: Sequence[str], role: str, chosen: dict[str, str]) -> dict[str, int]:
    """The position of each field that the table has. `chosen` holds the user's own choices."""
    listed = ", ".join(repr(header) for header in headers[:20])
    taken = set(map(plain, chosen.values()))
    free = ["" if plain(header) in taken else header for header in headers]
    positions = {}
    for name in FIELDS[role]:
        option = f"--column {role}.{name}=HEADER"
        if name not in chosen:
            found = candidates(free, role, name)
        elif chosen[name]:
            found = [at for at, header in enumerate(headers) if header == chosen[name]]
            found = found or [at for at, header in enumerate(headers) if plain(header) == plain(chosen[name])]
        else:
            found = []
        if len(found) > 1:
            rivals = " and ".join(repr(headers[at]) for at in found)
            raise PalateError(f"{table}: {rivals} could each be the {name}. Rename one, or choose: {option}.")
        if found:
            positions[name] = found[0]
        elif name in REQUIRED or chosen.get(name):
            wanted = repr(chosen[name]) if chosen.get(name) else f"for the {name}"
            raise PalateError(f"{table} has no column {wanted}. It has {listed}. Name one with {option}.")
    return positions
