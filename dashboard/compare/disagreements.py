"""The diners whom two models serve most differently, each one click from the Diner page."""

import pandas as pd
import streamlit as st

from dashboard.compare.scoreboard import Scoreboard
from dashboard.components import metrics
from dashboard.components.frame import url_select
from dashboard.components.tables import diner_row
from dashboard.components.text import count, note, plain
from dashboard.state.params import Value
from engine.api.constants import parse_metric
from engine.api.tables import standings
from engine.api.types import Run

SHOWN = 5


def show(scoreboard: Scoreboard) -> None:
    first = scoreboard.reference
    if not (others := [run for run in scoreboard.runs if run is not first]):
        st.markdown("**It takes two models to disagree.** Train another above.")
        return
    second = scoreboard.named("rival", others[0])
    second = others[0] if second is first else second
    table = scoreboard.table(standings.disagreements, first, second)
    wins, losses = table[table["lead"] > 0], table[table["lead"] < 0][::-1]
    said = (
        f"{first.label} serves {len(wins) / len(table):.0%} of diners better, {second.label} serves "
        f"{len(losses) / len(table):.0%} better, and the rest fare the same."
    )
    scoreboard.state(st.container(), said, table["metric"].iloc[0])
    keys = [run.key for run in others]
    url_select(
        "The other model",
        "rival",
        keys,
        second.key,
        lambda key: f"{first.label} and {scoreboard.labels[key]}",
        width=480,
    )
    with st.grid(2, min_column_width=320):
        _side(first, second, wins.head(SHOWN))
        _side(second, first, losses.head(SHOWN).rename(columns={"first": "second", "second": "first"}))
    scoreboard.download("disagreements", table)


def _side(winner: Run, loser: Run, diners: pd.DataFrame) -> None:
    with st.card(plain(winner.label), caption="Where it is furthest ahead"):
        if diners.empty:
            note("It is ahead for nobody.")
        for diner in diners.to_dict("records"):
            metric = diner["metric"]
            figures = (metrics.formatted(metric, diner[side]) for side in ("first", "second"))
            facts = [
                f"{metrics.label(metric)} {' against '.join(figures)}",
                count(diner["train_rows"], "past choice"),
            ]
            if "shared" in diner:
                facts.append(f"{diner['shared']} of {parse_metric(metric)[1] or 10} on both lists")
            diner_row(diner["user_id"], " · ".join(facts), **_pair(winner, loser))


def _pair(winner: Run, loser: Run) -> dict[str, Value]:
    return {
        "model": winner.checkpoint,
        "alpha": winner.alpha,
        "versus": loser.checkpoint,
        "versus_alpha": loser.alpha,
    }
