"""Recipes as picture cards or rows. Items that are not food get the same, without a picture."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Literal

import streamlit as st

from dashboard.components.pictures import picture
from dashboard.components.text import item_column, item_name, kcal
from dashboard.state import freshness, selection
from dashboard.state.widgets import bind
from engine.api.context import DatasetContext

CardSize = Literal["large", "medium", "small", "tiny", "rows"]
Tone = Literal["hit", "gain", "loss", "quiet"]
HIT, NEW = "✓ Chose it", "+ New"
NOTHING = '<p class="pl-note">Nothing is left to recommend.</p>'

# One element for a whole grid. With a Streamlit button on each card, a browser takes twice as long.
_clickable = st.components.v2.component(
    "cards",
    html='<div class="pl-pick"></div>',
    js=Path(__file__).with_suffix(".js").read_text("utf-8"),
    isolate_styles=False,
)


@dataclass(frozen=True)
class Card:
    """`badge` is a word or two in the colour of `tone`; `note` follows the kcal, or `calories` if edited."""

    item: int
    rank: int | None = None
    badge: str = ""
    tone: Tone = "quiet"
    note: str = ""
    calories: float | None = None


def ranked(items: Iterable[int], hits: Iterable[int] = ()) -> list[Card]:
    """A list in order, with held-out hits marked. Its padding is left out."""
    chosen = set(hits)
    return [
        Card(int(item), rank, HIT if item in chosen else "", "hit")
        for rank, item in enumerate(items, 1)
        if item >= 0
    ]


def changed(before: Sequence[int], after: Sequence[int]) -> tuple[list[Card], list[Card]]:
    """Two lists, marked with what left the first, and with what entered or moved in the second."""
    was = {card.item: rank for rank, card in enumerate(ranked(before), 1)}
    now = {card.item: rank for rank, card in enumerate(ranked(after), 1)}

    def arrival(item: int, rank: int) -> Card:
        if item not in was:
            return Card(item, rank, NEW, "gain")
        rise = was[item] - rank
        return Card(item, rank, f"{'▲' if rise > 0 else '▼'} {abs(rise)}" if rise else "")

    return (
        [Card(item, rank, "" if item in now else "− Out", "loss") for item, rank in was.items()],
        [arrival(item, rank) for item, rank in now.items()],
    )


def show(context: DatasetContext, cards: Iterable[Card], size: CardSize = "large") -> None:
    body = "".join(markup(context, card, size) for card in cards)
    st.html(f'<div class="pl-cards pl-{size}">{body}</div>')


def side_by_side(context: DatasetContext, lists: Sequence[tuple[str, Sequence[Card]]]) -> None:
    """Lists as rows, with equal ranks level. Each has a title, which is HTML."""
    columns = ""
    for title, shown in lists:
        body = "".join(markup(context, card, "rows") for card in shown)
        columns += f"<section><h3>{title}</h3>{body or NOTHING}</section>"
    rows = 1 + max(1, *(len(shown) for _, shown in lists))
    st.html(f'<div class="pl-rows pl-sides" style="--pl-count:{rows}">{columns}</div>')


def heading(context: DatasetContext, item: int, title: str, facts: Sequence[str]) -> None:
    """The picture and title that open a panel about one recipe."""
    data = context.data
    facts = [*facts, kcal(data.calories[item])] if data.has_calories else facts
    st.html(
        f'<div class="pl-dish">{figure(context, item)}<div><h3>{escape(title)}</h3>'
        f'<span class="pl-facts">{" · ".join(facts)}</span></div></div>'
    )


def pick(
    context: DatasetContext,
    cards: Iterable[Card],
    key: str,
    on_click: Callable[[int], None],
    verb: str,
    size: CardSize = "large",
    selected: Iterable[int | None] = (),
) -> None:
    """Cards that call `on_click(item)`. Each lies under a clear button, read aloud as `verb` and its name."""
    marked, drawn, key = set(selected), freshness.drawn_from(), f"pl-pick-{key}"

    def clicked() -> None:
        if freshness.identity(context.name) == drawn:  # Or else the index is another recipe's by now.
            on_click(st.session_state[key].clicked)

    shown = [
        {
            "item": card.item,
            "label": f"{verb} {item_name(context.data, card.item)}",
            "html": markup(context, card, size, card.item in marked),
        }
        for card in cards
    ]
    _clickable(key=key, data={"size": size, "cards": shown}, on_clicked_change=clicked)


def paged(total: int, size: int, param: str = "page") -> slice:
    """Which of many to show, with a control to turn the page when there is more than one."""
    pages = max(1, -(-total // size))
    page = min(pages, getattr(selection.state(), param))
    if pages > 1:
        st.pagination(pages, max_visible_pages=3, width=190, **bind(param, page))
    return slice((page - 1) * size, page * size)


def markup(context: DatasetContext, card: Card, size: CardSize = "large", selected: bool = False) -> str:
    data = context.data
    facts = []
    if card.calories is not None:
        facts.append(f"{kcal(card.calories)} (edited)")
    elif data.has_calories and size != "tiny":
        estimated = item_column(data, "calories_estimated")[card.item]
        facts.append(kcal(data.calories[card.item]) + (" (estimated)" if estimated else ""))
    facts += [card.note] if card.note else []
    rank = f'<span class="pl-rank">{card.rank}</span>' if card.rank else ""
    badge = f'<span class="pl-badge pl-{card.tone}">{escape(card.badge)}</span>' if card.badge else ""
    image = figure(context, card.item, large=size == "large")
    classes = f"pl-card{' pl-selected' * selected}{'' if data.has_recipes else ' pl-bare'}"
    return (
        f'<div class="{classes}">{rank}{image}<div class="pl-words">'
        f'<span class="pl-name">{escape(item_name(data, card.item))}</span>'
        f'<span class="pl-facts">{escape(" · ".join(facts))}</span></div>{badge}</div>'
    )


def figure(context: DatasetContext, item: int, large: bool = False) -> str:
    """The picture alone, or nothing where the items are not food."""
    if not context.data.has_recipes:
        return ""
    found = picture(context, item)
    source, kind = found.large if large else found.small, found.kind
    alt = escape(f"{'Photo' if kind == 'photo' else 'Illustration'} of {item_name(context.data, item)}")
    mark = '<span class="pl-drawn" aria-hidden="true"></span>' if kind == "stand-in" else ""
    return f'<div class="pl-figure"><img src="{source}" alt="{alt}" title="{alt}">{mark}</div>'
