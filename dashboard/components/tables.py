"""Figures that are already written out: as a table, or beside a link to their diner."""

from html import escape
from itertools import groupby
from operator import itemgetter

import pandas as pd
import streamlit as st

from dashboard import navigation
from dashboard.components.text import note, plain
from dashboard.state.params import Value


def table(frame: pd.DataFrame) -> None:
    """As HTML, so that nothing in it is read as Markdown. A label that repeats down the side shows once."""
    head = "".join(f'<th scope="col">{escape(str(name))}</th>' for name in frame.columns)
    body = ""
    for label, run in groupby(frame.to_numpy().tolist(), itemgetter(0)):
        first, *rest = ("".join(map(_cell, row[1:])) for row in run)
        body += f'<tbody><tr><th scope="rowgroup" rowspan="{1 + len(rest)}">{escape(label)}</th>{first}</tr>'
        body += "".join(f"<tr>{cells}</tr>" for cells in rest) + "</tbody>"
    st.html(f'<div class="pl-figures" tabindex="0"><table><thead><tr>{head}</tr></thead>{body}</table></div>')


def diner_row(user_id: str, facts: str, **params: Value) -> None:
    """`params` go to the Diner page, which opens on the tested list that the facts are about."""
    with st.container(
        horizontal=True, vertical_alignment="center", wrap=False, key=f"pl-diner-row-{user_id.encode().hex()}"
    ):
        navigation.link("diner", plain(f"Diner {user_id}"), diner=user_id, lists="tested", **params)
        note(facts)


def _cell(text: str) -> str:
    """What stands in brackets, mostly an interval, is set quieter than the figure."""
    figure, bracket, rest = escape(text).partition(" (")
    return f"<td>{figure}<small>{bracket}{rest}</small></td>"
