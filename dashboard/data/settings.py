"""The options of an import, and its messages reworded to name these controls."""

import re
from typing import Any, get_args

import streamlit as st

from engine.api.uploads import DateOrder, Decimal

SPLITS = {
    "auto": "As the files say, or by default",
    "random": "At random within each diner",
    "user-date": "By date within each diner",
    "global-date": "At dates shared by everyone",
}
AUTOMATIC = "Automatic"
# The label of the control that does what each of the command's options does.
OPTIONS = {
    "min-rating": "Lowest rating that is liked",
    "min-user-rows": "Fewest rows per diner",
    "min-item-rows": "Fewest rows per recipe",
    "split": "Split into train and test",
    "test-from": "Test on everything from",
    "date-order": "Date order",
    "decimal": "Decimal mark",
    "ingredient-separator": "Ingredient separator",
    "encoding": "Encoding",
    "unrated": "Value that means no rating",
    "guest": "Id that guests share",
    "weights": "Folder with ResNet-50",
    "header-row": "Header row",
    "leave-out": "Leave out",
    "group-by": "Group diners by",
    "replace": "Replace",
}
ROLES = {"interactions": "Who chose what", "recipes": "Recipes", "users": "Diners"}
FIELDS = {
    "user_id": "Diner id",
    "item_id": "Recipe id",
    "rating": "Rating",
    "date": "Date",
    "order_id": "Order id",
    "split": "Split",
    "name": "Name",
    "calories": "Calories (kcal)",
    "calories_estimated": "Calories are estimated",
    "ingredients": "Ingredients",
    "image": "Photo file",
    "restrictions": "Diets and allergies",
}


def kept(key: str) -> dict[str, Any]:
    """The keywords by which a control keeps its value while another tab or page is open."""
    return {"key": f"import-{key}", "persist_state": "session"}


def ask(source: str) -> dict[str, Any]:
    """Keyword arguments of `Workspace.import_data`. Each source has its own."""

    def control(widget: Any, flag: str, *values: object, **more: object) -> Any:
        return widget(OPTIONS[flag], *values, **more, **kept(f"{source}-{flag}"))

    def text(flag: str, placeholder: str = AUTOMATIC) -> str | None:
        return control(st.text_input, flag, placeholder=placeholder).strip() or None

    options: dict[str, Any] = {}
    with st.grid(5, min_column_width=190):
        options["min_rating"] = control(
            st.number_input,
            "min-rating",
            value=None,
            step=0.5,
            placeholder="Half of the top",
            help="A lower rating is kept as a dislike. With 0, every row counts as liked.",
        )
        options["min_user_rows"] = control(st.number_input, "min-user-rows", 0)
        options["min_item_rows"] = control(st.number_input, "min-item-rows", 0)
        options["split"] = control(st.selectbox, "split", SPLITS, format_func=SPLITS.__getitem__)
        options["test_from"] = text("test-from", "A date, as 2024-03-31")
    with st.expander("If a message asks for more, such as the date order"), st.grid(4, min_column_width=200):
        for name, flag, kind in (("date_order", "date-order", DateOrder), ("decimal", "decimal", Decimal)):
            options[name] = control(st.selectbox, flag, get_args(kind), None, placeholder=AUTOMATIC)
        options["ingredient_separator"] = text("ingredient-separator")
        options["encoding"] = text("encoding", "Unicode")
        options["unrated"] = control(st.number_input, "unrated", value=None, step=1.0, placeholder="None")
        options["guests"] = [guest] if (guest := text("guest")) else None
        options["weights"] = text("weights", "Download it")
        options["features"] = st.checkbox(
            "Let models use the photos", True, help="Off, they are only shown.", **kept(f"{source}-features")
        )
    return options


def worded(message: str) -> str:
    """An import's message, with each of the command's options replaced by the form's control."""

    def box(found: re.Match[str]) -> str:
        role, field, value = found["role"], found["field"], found["value"]
        label = f"“{FIELDS.get(field) or ROLES.get(field, field)}”" + f" under “{ROLES.get(role)}”" * bool(
            role
        )
        return label if value in ("HEADER", "FILE") else f"{label} set to {value or '(none)'}"

    def option(found: re.Match[str]) -> str:
        if found[1] not in OPTIONS:
            return found[0]
        return f"“{OPTIONS[found[1]]}”" + (f" = {found[2]}" if found[2] else "")

    message = re.sub(r"--(?:column|table) (?:(?P<role>\w+)\.)?(?P<field>\w+)=(?P<value>\w*)", box, message)
    message = message.replace("with --column.", "under each table.")
    return re.sub(r"--([a-z-]+)(?: (-?\d[\d-]*(?:\.\d+)?|none|point|comma|day-first))?", option, message)
