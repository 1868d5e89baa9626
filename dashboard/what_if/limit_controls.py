"""The controls of What if's limits. Each writes to the URL, once."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np
import streamlit as st

from dashboard.components.text import count, plain
from dashboard.safety import read_only
from dashboard.state import selection
from dashboard.state.params import BadLink, Value, spell
from dashboard.state.widgets import bind, one_of
from dashboard.what_if import parts
from engine.api.limits import find_attribute, read_caps
from engine.api.types import Attribute, Dataset
from engine.api.uploads import read_menu
from engine.errors import PalateError

DIETS = ("vegetarian", "vegan", "pescatarian", "gluten-free", "dairy-free")
FAMILIES = ("nuts", "egg", "shellfish", "soy", "sesame", "pork", "alcohol")
LONGEST_MENU = 30_000  # Characters of a link. The server refuses a request of about twice that.


def show(data: Dataset) -> None:
    _foods()
    if data.attributes:
        _caps(data)
    _menu(data)


def caps(data: Dataset) -> dict[str, float]:
    """By column. The link holds the cap on calories as `cap`, and the others as `max`."""
    state = selection.state()
    try:
        others = {
            find_attribute(data.attributes, name).name: most for name, most in read_caps(state.max).items()
        }
    except PalateError as error:
        raise BadLink("max", error, "Remove the caps") from None
    return others if state.cap is None else others | {"calories": state.cap}


def cap_in_words(data: Dataset, column: str, most: float) -> str:
    attribute = data.attributes.get(column)
    return f"{attribute.label} at {most:,g} {attribute.unit}".strip() if attribute else column


def _foods() -> None:
    state = selection.state()

    def add() -> None:
        word, st.session_state["limit-word"] = st.session_state["limit-word"].strip(), ""
        if word:
            selection.choose(without=dict.fromkeys([*selection.state().without, word]))

    st.subheader("Keep to a diet", anchor=False)
    st.pills(
        "Diets",
        list(dict.fromkeys([*DIETS, *state.diet])),
        selection_mode="multi",
        format_func=plain,
        label_visibility="collapsed",
        wrap=True,
        **bind("diet", list(dict.fromkeys(state.diet))),
    )
    st.subheader("Leave out a food", anchor=False)
    st.text_input(
        "A food to leave out",
        key="limit-word",
        on_change=add,
        placeholder="Type any food, such as nuts or mushrooms, and press Enter",
        label_visibility="collapsed",
    )
    toggle = partial(selection.toggle, "without")
    parts.chips("Left out:", list(dict.fromkeys(state.without)), "close", toggle)
    parts.chips("Or choose:", [name for name in FAMILIES if name not in state.without], "block", toggle)


def _caps(data: Dataset) -> None:
    current = caps(data)
    titles = {name: attribute.title for name, attribute in data.attributes.items()}
    column = one_of("capping", titles, next((name for name in current if name in titles), None))
    st.subheader(
        "Set a cap" if len(titles) > 1 else plain(f"Cap the {data.attributes[column].label}"), anchor=False
    )
    if len(titles) > 1:
        st.selectbox(
            "What to cap",
            list(titles),
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            **bind("capping", column),
        )
    _cap(data.attributes[column], current)

    def remove(column: str) -> None:
        param, value = _with_cap(current, column, None)
        selection.choose(**{param: value})

    parts.chips(
        "Capped:", list(current), "close", remove, lambda name: cap_in_words(data, name, current[name])
    )


def _cap(attribute: Attribute, current: dict[str, float]) -> None:
    """A slider whose far right is no cap, and a box in which to type any number."""
    column, step = attribute.name, 10.0**-attribute.decimals
    low, high = np.nanquantile(attribute.values, [0, 0.99]).round(attribute.decimals).tolist()
    low, high = min(low, 0.0), max(high, step)
    most, param = current.get(column), _with_cap(current, column, None)[0]

    def typed(number: float | None) -> Value:
        return _with_cap(current, column, number)[1]

    def slid(number: float) -> Value:
        return typed(None if number >= high else round(number, attribute.decimals))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.slider(
            "Most per dish (the far right is no cap)",
            low,
            high,
            step=step,
            format=f"%.{attribute.decimals}f",
            **bind(param, high if most is None else min(max(most, low), high), slid, f"slid-cap-{column}"),
        )
        st.number_input(
            "Most per dish, typed",
            0.0 if attribute.is_calories else None,
            float(parts.MAX_KCAL) if attribute.is_calories else None,
            None,
            step,
            format="%g",
            placeholder=attribute.unit,
            label_visibility="collapsed",
            width=100,
            **bind(param, most, typed, f"typed-cap-{column}"),
        )


def _with_cap(current: dict[str, float], column: str, most: float | None) -> tuple[str, Value]:
    """The parameter to write, and its value."""
    if column == "calories":
        return "cap", most
    wanted = {**current, column: most, "calories": None}
    return "max", [f"{name}={spell(value)[0]}" for name, value in wanted.items() if value is not None]


def _menu(data: Dataset) -> None:
    menu = selection.state().menu
    if read_only() and not menu:
        return
    st.subheader("Keep to a menu", anchor=False)
    if menu:
        label = count(len(menu), "recipe")
        parts.chips("On the menu:", [label], "close", lambda _: selection.choose(menu=None))
        return
    st.file_uploader(
        "A file of the dishes on offer, by id or by name",
        ["csv", "tsv", "txt", "xlsx"],
        key="limit-menu",
        on_change=_upload,
        args=(data,),
        max_upload_size=10,
    )
    if problem := st.session_state.pop("limit-menu-problem", None):
        st.error(plain(problem))


def _upload(data: Dataset) -> None:
    if (upload := st.session_state["limit-menu"]) is None:
        return
    try:
        with TemporaryDirectory() as folder:
            path = Path(folder, "menu").with_suffix(Path(upload.name).suffix)
            path.write_bytes(upload.getvalue())
            menu = read_menu(path, data)
        if len(urlencode({"menu": menu}, doseq=True)) > LONGEST_MENU:
            raise PalateError(
                f"A menu of {len(menu):,} dishes is too long for the page's link. "
                "Use palate recommend --menu."
            )
        selection.choose(menu=menu)
    except PalateError as error:
        st.session_state["limit-menu-problem"] = str(error)
