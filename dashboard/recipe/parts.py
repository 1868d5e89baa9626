"""What the catalogue and the dish share."""

import altair as alt
import pandas as pd
import streamlit as st

from dashboard.components import charts
from dashboard.components.palette import HELD_OUT, LIST
from dashboard.components.text import count, note
from dashboard.state import selection
from dashboard.state.params import BadLink
from dashboard.state.view import View
from dashboard.state.widgets import bind, one_of
from engine.api.types import Dataset, Exposure
from engine.errors import PalateError

COLOURS = {"Offered": LIST, "Chosen": HELD_OUT}


def chosen_item(data: Dataset) -> int | None:
    try:
        return None if (item_id := selection.state().dish) is None else data.item_index(item_id)
    except PalateError as error:
        raise BadLink("dish", error, "Show the whole catalogue") from None


def open_item(data: Dataset, item: int) -> None:
    selection.choose(dish=data.items["item_id"].iloc[item])


def exposure(view: View) -> Exposure:
    return _exposure(view.selected.identity, view.quick().max_users, view)


@st.cache_resource(max_entries=8, show_spinner="Counting what every diner is offered…")
def _exposure(identity: str, sample: int | None, _view: View) -> Exposure:
    return (_view.selected if _view.is_evaluated(_view.quick()) else _view.recommender).exposure()


def percent(share: float) -> str:
    """Never rounded to none or to all."""
    if 0 < share < 0.095:
        return f"{share:.1%}" if share >= 0.0005 else "under 0.1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def heading_with_choice(title: str, param: str, labels: dict[str, str]) -> str:
    """A heading that a select box completes, and the option that is chosen."""
    chosen = one_of(param, labels)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(title, anchor=False, width="content")
        st.selectbox(
            title,
            list(labels),
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            width=190,
            **bind(param, chosen),
        )
    return chosen


def paired_bars(table: pd.DataFrame, axis: str, description: str) -> None:
    """`table` has a `group`, the shares `Offered` and `Chosen`, and a `detail` for the tooltip."""
    rows = table.melt(["group", "detail"], list(COLOURS), "what", "share")
    rows["shown"] = rows["share"].map(percent)
    top = max(rows["share"].max(), 0.01) * 1.15  # With room for the labels.
    bars = alt.Chart().mark_bar(cornerRadiusEnd=2)
    labels = alt.Chart().mark_text(align="left", dx=4, fontSize=11).encode(text=alt.Text("shown:N"))
    charts.draw(
        rows,
        [bars, labels],
        description,
        max(charts.HEIGHT, 100 + 32 * len(table)),
        x=alt.X(
            "share:Q", title=axis, axis=alt.Axis(format="%", tickCount=5), scale=alt.Scale(domain=[0, top])
        ),
        y=alt.Y("group:N", title=None, sort=None),
        yOffset=alt.YOffset("what:N", sort=list(COLOURS)),
        color=alt.Color("what:N", scale=charts.scale(COLOURS)),
        tooltip=charts.tooltip(group="Group", what="Counted", shown="Share", detail="Of"),
    )


def method(exposure: Exposure) -> None:
    who = "a seeded sample of " * bool(exposure.evaluation.protocol.max_users) + count(
        exposure.diners, "diner"
    )
    note(
        f"Offered means on the tested top {exposure.k} of {who}. Chosen means among the same diners' "
        "held-out choices, which the recommender did not see. Neither counts what a diner already had."
    )
