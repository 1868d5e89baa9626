"""The answer, and the leaderboard beside each model's difference from the reference."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.compare.scoreboard import Scoreboard
from dashboard.components import intervals, metrics
from dashboard.components.frame import url_select
from dashboard.components.jobs import job_panel
from dashboard.components.tables import table
from dashboard.components.text import answer, count, note, plain
from dashboard.state import selection
from engine.api.constants import MODELS
from engine.api.context import DatasetContext
from engine.api.tables import published, standings
from engine.api.tasks import completing
from engine.api.workspace import Workspace

PRESETS = (
    "“Tuned” is a model with Palate’s own settings, and “paper” the same with its authors’. "
    "All were trained and measured here."
)


def headline(scoreboard: Scoreboard) -> None:
    (first, *others), metric = scoreboard.runs, scoreboard.metric
    figure = f"{intervals.named(metric)} {metrics.formatted(metric, first.mean(metric))}"
    if not others:
        answer(f"{first.label} is the only model so far, with {figure}.", "Train others below to compare it.")
        return
    row = scoreboard.table(standings.leaderboard, [first], others[0]).iloc[0].to_dict()
    lead = f"{figure}, {intervals.gap(metric, row)} {others[0].label}"
    ending = intervals.VERDICTS[row["verdict"]][2].replace("a real gain", "and the difference is real")
    ending = f", {ending}" if row["change"] else ""
    opening = "does best" if row["verdict"] == "gain" else "comes first"
    board = scoreboard.table(standings.leaderboard, others, first)
    tied = board.loc[board["verdict"].str.startswith("within"), "model"].tolist()
    detail = f"Too close to call against it: {'; '.join(tied)}." if len(tied) > 1 else ""
    for place, run in enumerate(others[1:], 3):
        if run is scoreboard.selected:
            detail += f" {run.label}, the selected model, is number {place} of {len(scoreboard.runs)}."
    answer(f"{first.label} {opening}: {lead}{ending}.", detail or metrics.tooltip(metric).partition(". ")[2])


def choose_reference(scoreboard: Scoreboard) -> None:
    st.space("stretch")
    options, labels = list(scoreboard.labels), scoreboard.labels
    url_select(
        "Reference model",
        "versus",
        options,
        scoreboard.reference.key,
        lambda key: f"Against {labels[key]}",
        width=290,
    )


def show(scoreboard: Scoreboard) -> None:
    metric, reference = scoreboard.metric, scoreboard.reference
    board = scoreboard.table(standings.leaderboard, scoreboard.runs, reference)
    rows = board.assign(label=board["model"], colour=board["model"].map(scoreboard.colours))
    with st.grid(2, min_column_width=320):
        with st.card("Leaderboard", help=f"{metrics.tooltip(metric)} Lines are 95% intervals over diners."):
            intervals.bars(rows, metric)
        if len(board) > 1:
            with st.card(plain(f"Against {reference.label}")):
                intervals.changes(rows, metric)
    if len(board) > 1:
        intervals.explain_changes(board["spread_to_clear"], metric)
    if any(spec.config.preset == "paper" for spec in scoreboard.comparison.specs):
        note(PRESETS)
    if len(theirs := published.published(scoreboard.data)):
        with st.card("The SCHGN paper's own figures", caption=published.NOTE):
            names = {"auc": "AUC", "ndcg@10": "NDCG@10", "recall@10": "Recall@10"}
            columns = {name: theirs[column].map("{:.4f}".format) for column, name in names.items()}
            table(pd.DataFrame({"Model": theirs["model"], **columns}))


def figures(scoreboard: Scoreboard) -> None:
    metric = scoreboard.metric
    board = scoreboard.table(standings.leaderboard, scoreboard.runs, scoreboard.reference)

    def written(row: Mapping[Any, Any]) -> dict[str, str]:
        mean, change = metrics.formatted(metric, row["mean"]), intervals.fine(metric, row["change"])
        if row["verdict"] != "reference":
            change += f" ({intervals.span(metric, row['change_low'], row['change_high'], of_change=True)})"
        return {
            "Model": row["model"],
            metrics.axis_title(metric): f"{mean} ({intervals.span(metric, row['low'], row['high'])})",
            f"Change from {scoreboard.reference.label}": change,
            "Verdict": intervals.VERDICTS[row["verdict"]][0],
            "Mean of seeds": f"{metrics.formatted(metric, row['seed_mean'])} ({count(row['seeds'], 'seed')})",
            "Seed spread": intervals.fine(metric, row["seed_spread"], sign=""),
        }

    table(pd.DataFrame(map(written, board.to_dict("records"))))
    note("Ranges in brackets are 95% intervals.")
    scoreboard.download("leaderboard", board)


def offer_other_models(context: DatasetContext) -> None:
    trained = {checkpoint.model for checkpoint in context.checkpoints}
    if not (missing := [entry.label for model, entry in MODELS.items() if model not in trained]):
        return
    request = completing(context.name, "other", list(MODELS), selection.state().device)
    job = Workspace().jobs.find(request)
    if job and job.status == "done" and len(job.result) == len(missing):
        note(" ".join(job.result))
    else:
        why = f"Not trained on {context.name}: {', '.join(missing)}."
        job_panel(request, "Train those that fit this data", why)
