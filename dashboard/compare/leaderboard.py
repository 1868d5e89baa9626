"""The answer, and the leaderboard beside each model's difference from the reference."""

import pandas as pd
import streamlit as st

from dashboard.compare.contest import Contest
from dashboard.components import intervals, metrics
from dashboard.components.frame import url_select
from dashboard.components.jobs import job_panel
from dashboard.components.text import answer, note
from dashboard.state.selection import Kitchen
from engine.analysis.comparison import published, standings
from engine.models.registry import MODELS
from engine.workspace.jobs.tasks import completing
from engine.workspace.workspace import Workspace

PRESETS = (
    "“Tuned” is a model with Palate’s own settings, and “paper” the same with its authors’. "
    "All were trained and measured here."
)


def headline(contest: Contest) -> None:
    (first, *others), metric = contest.entrants, contest.metric
    figure = f"{intervals.named(metric)} {metrics.formatted(metric, first.mean(metric))}"
    if not others:
        answer(f"{first.label} is the only model so far, with {figure}.", "Train others below to compare it.")
        return
    row = contest.table(standings.leaderboard, [first], others[0]).iloc[0].to_dict()
    lead = f"{figure}, {intervals.gap(metric, row)} {others[0].label}"
    ending = intervals.VERDICTS[row["verdict"]][2].replace("a real gain", "and the difference is real")
    ending = f", {ending}" if row["change"] else ""
    opening = "does best" if row["verdict"] == "gain" else "comes first"
    board = contest.table(standings.leaderboard, others, first)
    tied = board.loc[board["verdict"].str.startswith("within"), "model"].tolist()
    detail = f"Too close to call against it: {'; '.join(tied)}." if len(tied) > 1 else ""
    for place, entrant in enumerate(others[1:], 3):
        if contest.comparison.chosen and entrant.key == contest.comparison.chosen.key:
            detail += f" {entrant.label}, the selected model, is number {place} of {len(contest.entrants)}."
    answer(f"{first.label} {opening}: {lead}{ending}.", detail or metrics.tooltip(metric).partition(". ")[2])


def choose_reference(contest: Contest) -> None:
    st.space("stretch")
    options, labels = list(contest.labels), contest.labels
    url_select(
        "Reference model",
        "versus",
        options,
        contest.reference.key,
        lambda key: f"Against {labels[key]}",
        width=290,
    )


def show(contest: Contest) -> None:
    metric, reference = contest.metric, contest.reference
    board = contest.table(standings.leaderboard, contest.entrants, reference)
    rows = board.assign(label=board["model"], colour=board["model"].map(contest.colours))
    with st.grid(2, min_column_width=320):
        with st.card("Leaderboard", help=f"{metrics.tooltip(metric)} Lines are 95% intervals over diners."):
            intervals.bars(rows, metric)
        if len(board) > 1:
            with st.card(f"Against {reference.label}"):
                intervals.changes(rows, metric, reference.label)
    if len(board) > 1:
        intervals.explain_changes(board["spread_to_clear"], metric)
    if any(spec.config.paper is not None for spec in contest.comparison.specs):
        note(PRESETS)
    if len(theirs := published.published(contest.data)):
        with st.card("The SCHGN paper's own figures", caption=published.NOTE):
            names = {"model": "Model", "auc": "AUC", "ndcg@10": "NDCG@10", "recall@10": "Recall@10"}
            st.dataframe(
                theirs[list(names)].rename(columns=names).style.format(precision=4),
                hide_index=True,
                alt="Figures published in the SCHGN paper",
            )


def figures(contest: Contest) -> None:
    metric = contest.metric
    board = contest.table(standings.leaderboard, contest.entrants, contest.reference)

    def spans(low: str, high: str, of_change: bool = False) -> list[str]:
        return [
            intervals.span(metric, *ends, of_change) for ends in zip(board[low], board[high], strict=True)
        ]

    table = {
        "Model": board["model"],
        metrics.technical(metric): [metrics.formatted(metric, mean) for mean in board["mean"]],
        "95% interval": spans("low", "high"),
        f"Change from {contest.reference.label}": [
            intervals.fine(metric, change) for change in board["change"]
        ],
        "Its 95% interval": spans("change_low", "change_high", of_change=True),
        "Verdict": [intervals.VERDICTS[verdict][0] for verdict in board["verdict"]],
        "Seeds": board["seeds"],
        "Mean of seeds": [metrics.formatted(metric, mean) for mean in board["seed_mean"]],
        "Seed spread": [intervals.fine(metric, spread, sign="") for spread in board["seed_spread"]],
    }
    st.dataframe(
        pd.DataFrame(table),
        hide_index=True,
        height="content",
        alt="The leaderboard's figures",
    )
    contest.download("leaderboard", board)


def offer_other_models(kitchen: Kitchen) -> None:
    trained = {checkpoint.spec.model for checkpoint in kitchen.checkpoints}
    if not (missing := [entry.label for model, entry in MODELS.items() if model not in trained]):
        return
    request = completing(kitchen.name, "other", list(MODELS))
    job = Workspace().jobs.find(request)
    if job and job.status == "done" and len(job.result) == len(missing):
        note(" ".join(job.result))
    else:
        why = f"Not trained on {kitchen.name}: {', '.join(missing)}."
        job_panel(request, "Train those that fit this data", why)
