"""What one mean hides: other lengths of list, the spread over diners, and the rare and the new."""

from typing import Any

import streamlit as st

from dashboard.compare import charts
from dashboard.compare.scoreboard import Scoreboard
from dashboard.components import intervals, metrics
from dashboard.components.intervals import quantity
from dashboard.components.text import count, note, noun
from engine.api.constants import KS, RANK_METRICS, parse_metric
from engine.api.tables import slices, standings


def against_k(scoreboard: Scoreboard) -> None:
    top, shown = st.container(), scoreboard.choose_shown()
    table = scoreboard.table(standings.against_k, shown)
    metric = f"{table['metric'].iloc[0]}@10"
    leaders = table.loc[table.groupby("k")["mean"].idxmax(), "model"].tolist()
    said = f"{leaders[0]} comes first at every length from {KS[0]} to {KS[-1]}."
    if turn := next((place for place, leader in enumerate(leaders) if leader != leaders[0]), 0):
        said = f"{leaders[0]} comes first on lists of {KS[0]}, and {leaders[turn]} on lists of {KS[turn]}."
    said = said if len(shown) == len(scoreboard.runs) else f"Of those shown, {said}"
    scoreboard.state(top, said, metric)
    x = {
        "field": "k",
        "type": "quantitative",
        "title": "Length of the list (k)",
        "scale": {"zero": False, "nice": False},
        "axis": {"values": KS},
    }
    y = quantity("mean", metric, metrics.axis_title(metric).replace("@10", "@k"), scale={"zero": False})
    charts.lines(table, scoreboard.colours, x, y, said, band=True)
    note("Shading is the 95% interval over diners.")
    scoreboard.download("against_k", table)


def distribution(scoreboard: Scoreboard) -> None:
    top, shown = st.container(), scoreboard.choose_shown()
    table = scoreboard.table(standings.distribution, shown)
    middle = table[table["percentile"] == 50].iloc[0]
    metric, (kind, k) = middle["metric"], parse_metric(middle["metric"])
    said = f"Under {middle['model']}, the middle diner scores {metrics.formatted(metric, middle['value'])}"
    if kind in RANK_METRICS:
        said += f", and {middle['share_at_zero']:.0%} of diners have no held-out choice in their top {k}"
    scoreboard.state(top, f"{said}.", metric)
    x = {
        "field": "percentile",
        "type": "quantitative",
        "title": "Diners, from the lowest figure to the highest (percentile)",
        "axis": {"tickCount": 10},
    }
    charts.lines(table, scoreboard.colours, x, quantity("value", metric), said)
    scoreboard.download("distribution", table)


def by_slice(scoreboard: Scoreboard) -> None:
    top, shown = st.container(), scoreboard.choose_shown()
    table = scoreboard.table(slices, shown)
    metric, thing, first = table["metric"].iloc[0], noun(scoreboard.data), shown[0].label
    items = table[(table["model"] == first) & (table["of"] == "items")]
    rare, common = (items.iloc[place] for place in (min(int(items["most"].iloc[0] == 0), len(items) - 1), -1))
    most, least = (metrics.formatted(metric, case["mean"]) for case in (common, rare))
    said = f"Under {first}, {intervals.named(metric)} is {most} on the most chosen {thing}s"
    scoreboard.state(top, f"{said}, and {least} on the least chosen.", metric)
    titles = {"items": f"By how often each {thing} was chosen", "users": "By the length of a diner’s history"}
    for of, cases in table.groupby("of"):
        st.markdown(f"##### {titles[str(of)]}")
        named = {_case_name(rows.iloc[0], thing): rows for _, rows in cases.groupby("fewest")}
        drawn = {name: rows for name, rows in named.items() if rows["mean"].round(3).any()}
        with st.grid(max(3, len(drawn)), min_column_width=230):
            for name, rows in drawn.items():
                rows = rows.assign(label=rows["model"], colour=rows["model"].map(scoreboard.colours))
                with st.card(name, caption=count(rows["users"].iloc[0], "diner")):
                    intervals.bars(rows, metric, cases["high"].max())
        for name in [name for name in named if name not in drawn]:
            diners = count(named[name]["users"].iloc[0], "diner")
            note(f"{name} ({diners}): every model shown scores {metrics.formatted(metric, 0)}.")
    note(
        f"Choices are counted in the train rows. A slice of {thing}s counts only held-out choices of them, "
        "at their place in the whole list."
    )
    scoreboard.download("slices", table)


def _case_name(case: Any, thing: str) -> str:
    amount = f"{case['fewest']:,}" + (f" to {case['most']:,}" if case["most"] > case["fewest"] else "")
    plural = "s" * int(case["most"] != 1)
    if case["of"] == "items":
        return f"Chosen {amount} time{plural}" if case["most"] else f"New {thing}s"
    return f"{amount} past choice{plural}" if case["most"] else "New diners"
