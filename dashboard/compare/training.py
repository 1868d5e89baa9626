"""What each part of a model adds, how the models learned, and what they cost in time."""

import streamlit as st

from dashboard.compare import charts
from dashboard.compare.scoreboard import Scoreboard
from dashboard.components import intervals, measuring, metrics
from dashboard.components.jobs import DEVICES, duration
from dashboard.components.text import count, finding, note
from engine.api.tables import standings

WITHOUT = {
    "calories": "Without calories",
    "ssl": "Without self-supervision",
    "transfer": "Without transfer",
    "quadruple": "Pairwise, not quadruple",
    "pmlp": "BC alone, no PMLP",
}
TIMES = {
    "training": ("training_seconds", "Seconds to train"),
    "scoring": ("scoring_ms_per_user", "Milliseconds to rank for one diner"),
}


def ablations(scoreboard: Scoreboard) -> None:
    table = scoreboard.table(scoreboard.comparison.ablations)
    if table.empty:
        st.markdown("**No ablation is trained yet.** Each is a model with one part left out.")
    else:
        table = table.assign(label=[WITHOUT.get(part, f"Without {part}") for part in table["without"]])
        cases = f"{count(len(table), 'model')} with a part left out"
        st.markdown(f"**Of {cases}, {intervals.tally(table['verdict'])}.**")
        with st.grid(2, min_column_width=320):
            for model, rows in table.groupby("model", sort=False):
                with st.card(f"Against the whole {model}"):
                    intervals.changes(rows, scoreboard.metric)
        intervals.explain_changes(table["spread_to_clear"], scoreboard.metric)
        scoreboard.download("ablations", table.drop(columns="label"))
    for spec, parts in scoreboard.comparison.ablated.items():
        if spec.config.preset == "tuned" and set(parts.values()) - set(scoreboard.measurements.checkpoints):
            measuring.offer_essentials(scoreboard.measurements, spec)


def learning(scoreboard: Scoreboard) -> None:
    table = standings.learning_curves(scoreboard.runs)
    ranking = table[table["measure"] == "NDCG@10"]
    # A model of several stages is shown by the last one that is judged on ranking.
    ranking = ranking[ranking["stage"] == ranking.groupby("model")["stage"].transform("last")]
    if ranking.empty:
        st.markdown("**None of these models learns step by step, so there is no learning curve.**")
        return
    top, learners = st.container(), set(ranking["model"])
    shown = scoreboard.choose_shown([run for run in scoreboard.runs if run.label in learners], "learners")
    ranking = ranking[ranking["model"].isin([run.label for run in shown])]
    peak = ranking.loc[ranking["valid"].idxmax()]
    said = (
        f"Of those shown, {peak['model']} climbs highest: {peak['valid']:.3f} after {peak['passes']} passes."
    )
    with top:
        finding(said)
    x = {
        "field": "passes",
        "type": "quantitative",
        "title": "Passes over the train rows, in all stages",
        "axis": {"tickMinStep": 1, "tickCount": 8},
    }
    y = intervals.quantity(
        "valid", "ndcg@10", f"{metrics.label('ndcg@10')} on valid rows", scale={"zero": False}
    )
    charts.lines(ranking, scoreboard.colours, x, y, said)
    note("NDCG@10 on valid rows decides when to stop. The leaderboard uses test rows, so its figures differ.")
    scoreboard.download("learning_curves", ranking)


def speed(scoreboard: Scoreboard) -> None:
    table, metric = scoreboard.table(standings.costs, scoreboard.runs), scoreboard.metric
    table = table[table["training_seconds"].notna()]
    if table.empty:
        finding("None of these was trained here, so there are no times.")
        return
    first = table.iloc[0]
    took = f"{duration(first['training_seconds'])} to train on a {DEVICES[first['training_device']]}"
    finding(f"{first['model']}, the best of those trained here, took {took}.")
    with st.grid(2, min_column_width=320):
        for work, (field, title) in TIMES.items():
            # Each kind of device gets a chart of its own.
            for device, rows in table[table[field] > 0].groupby(f"{work}_device"):
                with st.card(f"{work.capitalize()} on a {DEVICES[str(device)]}"):
                    charts.points(rows, scoreboard.colours, field, title, metric)
    note(
        "Each time was taken once, on the machine that did the work, so it is a rough guide. Training "
        "includes validation. Scoring is for many diners at once, and includes sorting their lists."
    )
    scoreboard.download("costs", table)
