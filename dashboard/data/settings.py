"""The options of an import. Each names its command-line flag, since that is what messages ask for."""

from typing import Any, get_args

import streamlit as st

from dashboard.components.text import plain
from engine.data.importing.options import DateOrder, Decimal

SPLITS = {
    "auto": "As the files say, or by default",
    "random": "At random within each diner",
    "user-date": "By date within each diner",
    "global-date": "At dates shared by everyone",
}
AUTOMATIC = "Automatic"


def ask() -> dict[str, Any]:
    """Keyword arguments of `Workspace.import_data`."""
    with st.grid(4, min_column_width=200):
        options: dict[str, Any] = {
            "min_rating": st.number_input(
                "Lowest rating that is liked", value=None, step=0.5, placeholder="Half of the top"
            ),
            "min_user_rows": st.number_input("Fewest rows per diner", 0),
            "min_item_rows": st.number_input("Fewest rows per recipe", 0),
            "split": st.selectbox("Split into train and test", SPLITS, format_func=SPLITS.__getitem__),
        }
    with (
        st.expander("If a message asks for an option, such as the date order"),
        st.grid(3, min_column_width=200),
    ):
        options["date_order"] = _choice("Date order", "--date-order", *get_args(DateOrder))
        options["decimal"] = _choice("Decimal mark", "--decimal", *get_args(Decimal))
        options["ingredient_separator"] = _text("Ingredient separator", "--ingredient-separator", AUTOMATIC)
        options["encoding"] = _text("Encoding", "--encoding", "Unicode")
        options["weights"] = _text("Folder with ResNet-50", "--weights", "Download it")
        options["features"] = st.checkbox("Let models use the photos", True, help="Off, they are only shown.")
    return options


def _choice(label: str, flag: str, *values: str) -> str | None:
    return st.selectbox(label, values, None, placeholder=AUTOMATIC, help=plain(flag))


def _text(label: str, flag: str, placeholder: str) -> str | None:
    return st.text_input(label, placeholder=placeholder, help=plain(flag)).strip() or None
