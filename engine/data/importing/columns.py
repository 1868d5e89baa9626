"""Which column holds what: the fields of each table, and the headers that people give them."""

import re
from collections.abc import Sequence

from engine.errors import PalateError

# The roles of a source's tables, and what their files are usually called.
ROLES = {
    "interactions": ("interactions", "ratings", "reviews", "orders"),
    "recipes": ("recipes", "items", "dishes", "menu", "movies"),
    "users": ("users", "diners", "customers"),
}
# Spelt as `plain` leaves them. Where a table has several, the group that comes first wins.
USER = (
    "userid",
    "dinerid customerid memberid reviewerid authorid clientid uid userno",
    "user diner customer member reviewer username",
)
ITEM = ("recipeid itemid", "dishid mealid foodid productid movieid filmid businessid iid recipeno")
ITEM_NAME = "recipename recipetitle dishname itemname productname mealname movietitle"
CHOOSER = (*USER, "email customeremail")
CHOSEN = (*ITEM, "recipe item dish meal product movie", "sku", ITEM_NAME)
FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "interactions": {
        "user_id": CHOOSER,
        "item_id": CHOSEN,
        "rating": ("rating", "ratings stars score starrating userrating"),
        "date": (
            "date",
            "timestamp datetime ratedat createdat reviewdate datelastmodified datesubmitted orderdate",
            "orderedat ordertime ordertimestamp orderdatetime placedat",
            "datecreated purchasedat purchasedate visitdate transactiondate invoicedate eventtime",
        ),
        "order_id": (
            "orderid",
            "orderno ordernumber orderref",
            "basketid receiptid receiptno invoiceid invoiceno",
            "transactionid",
            "order",
        ),
        "split": ("split", "set subset partition"),
    },
    "recipes": {
        "item_id": (*ITEM, "id", "recipe item", "sku"),
        "name": ("name", f"{ITEM_NAME} title", "dish", "recipe"),
        "calories": (
            "calories",
            "kcal calorieskcal energykcal kilocalories calorie cal cals caloriesperserving kcalperserving",
            "caloriesperservingkcal energykcalperserving",
        ),
        "calories_estimated": ("caloriesestimated",),
        "ingredients": ("ingredients", "ingredient ingredientlist ingredientslist ingredientnames"),
        "image": ("image", "photo picture img imagepath imagefile imagename photopath", "imageurl photourl"),
    },
    "users": {"user_id": (*USER, "id", "email"), "restrictions": ("restrictions",)},
    "lists": {
        "user_id": CHOOSER,
        "item_id": CHOSEN,
        "rank": ("rank", "position pos ranking"),
        "score": ("score", "scores prediction predicted predictedrating relevance probability", "rating"),
    },
}
# Tried last, and generous: missed ratings turn dislikes into likes, and missed dates let orders be cut.
EVENT = (
    "(order(ed)?|purchased?|sale|visit(ed)?|deliver(y|ed)|serv(ice|ed)|meal|book(ing|ed)|pickup"
    "|review(ed)?|rat(ing|ed)|created|placed|submitted)"
)
ZONE = "(utc|gmt|local)?"
PATTERNS = {
    "rating": (
        "((user|customer|diner|guest|member|my|review|feedback|order|meal|food|dish|item|overall)?"
        r"(rating|stars?|starrating)(given)?|(review|feedback)score|liked)([01](to)?\d+|outof\d+)?(stars)?",
    ),
    "date": (
        f"({EVENT}(date|day|datetime|timestamp|on|at)|date(of)?{EVENT}|date|datetime|timestamp){ZONE}",
        f"({EVENT}?time|created){ZONE}",
        "day",
    ),
}
# Shopify's and WooCommerce's exports of orders are known by these headers, and give others another meaning:
# `Name` is the order's number, and `item_id` or `Item #` numbers the line.
SHOP_SIGNS = frozenset(
    ("lineitemname", "lineitemsku", "billingemail", "emailbilling", "customeruserid", "itemproductid")
) | {"customeruser", "orderitemid"}
SHOP = {
    "user_id": ("customerid", "customeruserid customeruser userid", "billingemail emailbilling"),
    "item_id": ("productid itemproductid", "sku lineitemsku itemsku", "lineitemname", ITEM_NAME),
    "name": ("lineitemname", "productname", "itemname orderitemname"),
    "order_id": ("orderid", "ordernumber", "name"),
    "date": ("createdat orderdate datecreated",),
}
REQUIRED = ("user_id", "item_id")
KNOWN = SHOP_SIGNS.union(
    ("time", "created"),
    *(group.split() for fields in FIELDS.values() for groups in fields.values() for group in groups),
)
RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")


def plain(header: str) -> str:
    """`User ID`, `userId`, `user_id` and RecBole's `user_id:token` are one header."""
    return re.sub(r"[\W_]+", "", RECBOLE_TYPE.sub("", header.strip())).casefold()


def is_shop(headers: Sequence[str]) -> bool:
    return not SHOP_SIGNS.isdisjoint(map(plain, headers))


def candidates(headers: Sequence[str], role: str, name: str) -> list[int]:
    """The positions of the headers that fit a field best."""
    spelt = [plain(header) for header in headers]
    for group in (*(SHOP.get(name, ()) if is_shop(headers) else ()), *FIELDS[role][name]):
        if found := [at for at, header in enumerate(spelt) if header in group.split()]:
            return found
    for pattern in PATTERNS.get(name, ()):
        if found := [at for at, header in enumerate(spelt) if re.fullmatch(pattern, header)]:
            return found
    return []


def role_of(headers: Sequence[str]) -> str | None:
    """What a table holds, to judge by its headers alone."""

    def has(role: str, *names: str) -> bool:
        return all(candidates(headers, role, name) for name in names)

    recipes = has("recipes", "item_id") and has_recipe_details(headers)
    written = recipes and "authorid" in map(plain, headers) and not has("interactions", "rating")
    if has("interactions", *REQUIRED) and not written:
        return "interactions"
    if recipes:
        return "recipes"
    if has("interactions", "user_id"):
        return "users"
    return "recipes" if has("recipes", "item_id", "name") else None


def has_recipe_details(headers: Sequence[str]) -> bool:
    return any(candidates(headers, "recipes", name) for name in ("calories", "ingredients"))


def fits(headers: Sequence[str], role: str, chosen: dict[str, str]) -> dict[str, list[int]]:
    """The positions that could hold each field of a role. `chosen` holds the user's own choices."""
    taken = {plain(header) for name, header in chosen.items() if name not in ("item_id", "name")}
    free = ["" if plain(header) in taken else header for header in headers]
    return {
        name: called(headers, chosen[name]) if name in chosen else candidates(free, role, name)
        for name in FIELDS[role]
    }


def called(headers: Sequence[str], wanted: str) -> list[int]:
    """The positions of a header that a user typed."""
    exact = [at for at, header in enumerate(headers) if wanted and header == wanted]
    return exact or [at for at, header in enumerate(headers) if wanted and plain(header) == plain(wanted)]


def match(table: str, headers: Sequence[str], role: str, chosen: dict[str, str]) -> dict[str, int]:
    """The position of each field that the table has. Raises PalateError where one is missing or in doubt."""
    listed = ", ".join(repr(header) for header in headers[:20] if header)
    positions = {}
    for name, found in fits(headers, role, chosen).items():
        option = f"--column {role}.{name}=HEADER"
        if len(found) > 1:
            rivals = " and ".join(repr(headers[at]) for at in found)
            raise PalateError(f"{table}: {rivals} could each be the {name}. Choose one with {option}.")
        if found:
            positions[name] = found[0]
        elif name in REQUIRED or chosen.get(name):
            wanted = repr(chosen[name]) if chosen.get(name) else f"for the {name}"
            raise PalateError(f"{table} has no column {wanted}. It has {listed}. Name one with {option}.")
    return positions
