"""What each part of a model adds, how the models learned, and what they cost in time."""

import streamlit as st

from dashboard.compare import charts
from dashboard.compare.contest import Contest
from dashboard.components import intervals, measuring, metrics
from dashboard.components.jobs import DEVICES, duration
from dashboard.components.text import count, note
from engine.analysis.comparison import standings

PARTS = {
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


def ablations(contest: Contest) -> None:
    table = contest.table(contest.comparison.ablations)
    if table.empty:
        st.markdown("**No ablation is trained yet.** Each is SCHGN or BC-PMLP with one part left out.")
    else:
        table = table.assign(label=table["without"].map(PARTS))
        cases = f"{count(len(table), 'model')} with a part left out"
        st.markdown(f"**Of {cases}, {intervals.tally(table['verdict'])}.**")
        with st.grid(2, min_column_width=320):
            for model, rows in table.groupby("model", sort=False):
                with st.card(f"Against the whole {model}"):
                    intervals.changes(rows, contest.metric, f"the whole {model}")
        intervals.explain_changes(table["spread_to_clear"], contest.metric)
        contest.download("ablations", table.drop(columns="label"))
    for spec, parts in contest.comparison.ablated.items():
        if spec.config.preset == "tuned" and set(parts.values()) - set(contest.measurements.checkpoints):
            measuring.offer_essentials(contest.measurements, spec)


def learning(contest: Contest) -> None:
    table = standings.learning_curves(contest.runs)
    ranking = table[table["measure"] == "NDCG@10"]
    # A model of several stages is shown by the last one that is judged on ranking.
    ranking = ranking[ranking["stage"] == ranking.groupby("model")["stage"].transform("last")]
    if ranking.empty:
        st.markdown("**None of these models learns step by step, so there is no learning curve.**")
        return
    finding, learners = st.container(), set(ranking["model"])
    shown = contest.choose_shown([run for run in contest.runs if run.label in learners], "learners")
    ranking = ranking[ranking["model"].isin([run.label for run in shown])]
    peak = ranking.loc[ranking["valid"].idxmax()]
    said = (
        f"Of those shown, {peak['model']} climbs highest: {peak['valid']:.3f} after {peak['passes']} passes."
    )
    finding.markdown(f"**{said}**")
    x = {
        "field": "passes",
        "type": "quantitative",
        "title": "Passes over the train rows, in all stages",
        "axis": {"tickMinStep": 1, "tickCount": 8},
    }
    y = intervals.quantity(
        "valid", "ndcg@10", f"{metrics.label('ndcg@10')} on valid rows", scale={"zero": False}
    )
    charts.lines(ranking, contest.colours, x, y, said)
    note("NDCG@10 on valid rows decides when to stop. The leaderboard uses test rows, so its figures differ.")
    contest.download("learning_curves", table)


def speed(contest: Contest) -> None:
    table, metric = contest.table(standings.costs, contest.runs), contest.metric
    first = table.iloc[0]
    took = f"{duration(first['training_seconds'])} to train on a {DEVICES[first['training_device']]}"
    st.markdown(f"**{first['model']}, which comes first, took {took}.**")
    with st.grid(2, min_column_width=320):
        for work, (field, title) in TIMES.items():
            # Each kind of device gets a chart of its own.
            for device, rows in table[table[field] > 0].groupby(f"{work}_device"):
                with st.card(f"{work.capitalize()} on a {DEVICES[str(device)]}"):
                    charts.points(rows, contest.colours, field, title, metric)
    note(
        "Each time was taken once, on the machine that did the work, so it is a rough guide. Training "
        "includes validation. Scoring is for many diners at once, and includes sorting their lists."
    )
    contest.download("costs", table)
