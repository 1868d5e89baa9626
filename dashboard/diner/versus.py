"""One diner under two models: both lists, their own metrics, and where their held-out choices ranked."""

from contextlib import suppress
from html import escape

import numpy as np
import streamlit as st

from dashboard.components import cards, metrics, palette
from dashboard.components.frame import url_select
from dashboard.components.start import offer_popularity
from dashboard.components.text import count, item_name, note, noun
from dashboard.state import selection
from dashboard.state.view import View
from engine.analysis.outcome import Outcome
from engine.errors import PalateError

MARKS = ("●", "◆")
HELD_OUT_ROWS = 10


def show(view: View, outcome: Outcome, k: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Against another model", anchor=False, width="content")
        other = _other(view)
    results = [(view, outcome), *([(other, other.outcome())] if other else [])]
    if other:
        ours, theirs = (set(found.items[:k]) for _, found in results)
        st.markdown(f"The two lists share {count(len(ours & theirs), noun(view.data))}.")
    lists, figures = st.columns([len(results), 1.5], gap="medium")
    with lists:
        sides = [
            (f"{_mark(model, mark)} {escape(model.label)}", cards.ranked(found.items[:k], found.held_out))
            for mark, (model, found) in zip(MARKS, results, strict=False)
        ]
        cards.side_by_side(view.context, sides)
    with figures:
        if len(outcome.held_out):
            _metrics(results, k)
            _ranks(results, k)
        else:
            note("This diner has no held-out choices, so there is nothing to measure the lists against.")


def _other(view: View) -> View | None:
    """The checkpoint in the URL or, by default, popularity, or else the first other one."""
    others = {
        found.spec.key: found for found in view.context.checkpoints if found.spec != view.checkpoint.spec
    }
    if not any(found.spec.model == "popularity" for found in view.context.checkpoints):
        offer_popularity(view.context, "Add the most popular")
    if not others:
        note("Only one model has been trained on this data set.")
        return None
    default = next(
        (key for key, found in others.items() if found.spec.model == "popularity"), next(iter(others))
    )
    key = selection.state().versus or default
    with suppress(PalateError):  # It is raised below, once there is a box to choose another from.
        key = view.context.find(key).spec.key
    key = default if key == view.checkpoint.key else key
    url_select("Second model", "versus", list(others), key, lambda known: others[known].spec.label, width=320)
    return view.of(view.context.find(key))


def _mark(view: View, mark: str, left: float | None = None) -> str:
    place = "" if left is None else f";left:{left:.1%}"
    return f'<span style="color:{palette.model_colour(view.checkpoint.spec.model)}{place}">{mark}</span>'


def _heads(results: list[tuple[View, Outcome]]) -> str:
    return "".join(
        f'<th title="{escape(view.label)}">{_mark(view, mark)}&nbsp;{escape(view.label.split(",")[0])}</th>'
        for mark, (view, _) in zip(MARKS, results, strict=False)
    )


def _metrics(results: list[tuple[View, Outcome]], k: int) -> None:
    names = [f"ndcg@{k}", f"precision@{k}", f"recall@{k}", *(["cer"] * results[0][0].data.has_calories)]
    rows = "".join(
        f'<tr><th scope="row"><abbr title="{escape(metrics.tooltip(name))}">{metrics.label(name)}</abbr></th>'
        + "".join(f"<td>{metrics.formatted(name, found.metric(name))}</td>" for _, found in results)
        + "</tr>"
        for name in names
    )
    head = f"<thead><tr><th>For this diner</th>{_heads(results)}</tr></thead>"
    st.html(f'<table class="pl-table">{head}<tbody>{rows}</tbody></table>')


def _ranks(results: list[tuple[View, Outcome]], k: int) -> None:
    first = results[0][1]
    table = st.container()
    order = np.argsort(first.ranks)
    order = order[cards.paged(len(order), HELD_OUT_ROWS, "ranks_page")]

    def along(rank: int) -> float:
        return min(1.0, np.log(rank) / np.log(max(2, first.candidates)))

    rows = "".join(
        f'<tr><th scope="row">{escape(item_name(first.data, first.held_out[row]))}</th>'
        f'<td class="pl-track pl-dots" aria-hidden="true"><div><b style="width:{along(k):.1%}"></b>'
        + "".join(
            _mark(view, mark, along(found.ranks[row]))
            for mark, (view, found) in zip(MARKS, results, strict=False)
        )
        + f"</div></td>{''.join(f'<td>{found.ranks[row]:,}</td>' for _, found in results)}</tr>"
        for row in order
    )
    head = f'<thead><tr><th colspan="2">Where their {count(len(first.ranks), "held-out choice")} ranked</th>'
    with table:
        st.html(f'<table class="pl-table">{head}{_heads(results)}</tr></thead><tbody>{rows}</tbody></table>')
        note(
            f"Rank among {first.candidates:,}, on a log scale; further left is better. The top {k} is shaded."
        )
