"""One diner under two models: both lists, their own metrics, and where their held-out choices ranked."""

from dataclasses import replace
from html import escape

import numpy as np
import streamlit as st

from dashboard.components import cards, metrics, palette
from dashboard.components.frame import offered, url_select
from dashboard.components.start import offer_popularity
from dashboard.components.text import count, item_name, note, noun
from dashboard.diner import menu
from dashboard.state import selection
from dashboard.state.view import View
from engine.api.types import Outcome
from engine.errors import PalateError

MARKS = ("●", "◆")
HELD_OUT_ROWS = 10


def show(view: View, k: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Against another model", anchor=False, width="content")
        other = _other(view)
    views = [view, *([other] if other else [])]
    if other:
        shared = len(np.intersect1d(view.items(k), other.items(k)))
        st.markdown(f"The two lists share {count(shared, noun(view.data))}.")
    lists, figures = st.columns([len(views), 1.5], gap="medium")
    with lists:
        sides = [
            (f"{_mark(side, mark)} {escape(side.label)}", menu.ranked(side, k))
            for mark, side in zip(MARKS, views, strict=False)
        ]
        cards.side_by_side(view.context, sides)
    with figures:
        if not view.as_tested:
            note("Only the tested lists can be judged, by what the diner went on to choose.")
            st.button(
                "See how they did",
                icon=":material/fact_check:",
                on_click=selection.choose,
                kwargs={"lists": "tested"},
            )
        elif len(view.outcome().held_out):
            results = [(side, side.outcome()) for side in views]
            _metrics(results, k)
            _ranks(results, k)
        else:
            note("This diner has no held-out choices, so there is nothing to measure the lists against.")


def _other(view: View) -> View | None:
    """The recommender in the URL or, by default, what a calibration is built on, popularity, or any other."""
    context, own, state = view.context, view.selected, selection.state()
    others = {key: label for key, label in offered(context).items() if (key, None) != (own.key, own.alpha)}
    baselines = [one.key for one in context.checkpoints if one.model == "popularity" and one.key in others]
    if not baselines and own.kind != "popularity":
        offer_popularity(context, "Add the most popular")
    if not others:
        note("This data set has no other model.")
        return None
    beneath = [own.beneath.key] if own.beneath and not own.checkpoint else []
    other, problem = context.recommender([*beneath, *baselines, *others][0]), None
    try:
        asked = context.recommender(state.versus).fused_at(state.versus_alpha) if state.versus else other
        other = other if asked.identity == own.identity else asked
    except PalateError as error:
        problem = error  # It is raised below, once there is a box to choose another from.
    labels = others | {other.key: other.label}
    url_select(
        "Second model", "versus", list(labels), None if problem else other.key, labels.__getitem__, width=320
    )
    if problem:
        raise problem
    return replace(view, selected=other)


def _mark(view: View, mark: str, left: float | None = None) -> str:
    colour = palette.model_colour(view.selected.kind, view.selected.key)
    place = "" if left is None else f";left:{left:.1%}"
    return f'<span style="color:{colour}{place}">{mark}</span>'


def _heads(results: list[tuple[View, Outcome]]) -> str:
    return "".join(
        f'<th title="{escape(view.label)}">{_mark(view, mark)}&nbsp;{escape(view.model_name)}</th>'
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
        + f"</div></td>{''.join(f'<td>{_rank(found, row)}</td>' for _, found in results)}</tr>"
        for row in order
    )
    head = f'<thead><tr><th colspan="2">Where their {count(len(first.ranks), "held-out choice")} ranked</th>'
    with table:
        st.html(f'<table class="pl-table">{head}{_heads(results)}</tr></thead><tbody>{rows}</tbody></table>')
        note(
            f"Rank among {first.candidates:,}, on a log scale; further left is better. The top {k} is shaded."
        )


def _rank(outcome: Outcome, row: int) -> str:
    """Of a recommender that only gives lists, a rank past its list is unknown."""
    rank = outcome.ranks[row]
    return f"{rank:,}" if rank <= outcome.candidates else "Not listed"
