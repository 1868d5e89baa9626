"""Commands that read a checkpoint."""

import sys
from dataclasses import replace
from typing import Annotated

from typer import Option

from engine.cli.options import Alpha, Choice, Json, Name, ProtocolName, with_choice
from engine.cli.output import print_json, print_table, progress_bar, remark
from engine.errors import PalateError

SHOWN_KS = ("", "5", "10", "20", "50")


@with_choice
def evaluate(
    name: Name,
    choice: Choice,
    alpha: Alpha = None,
    protocol: ProtocolName = "full",
    uniform: Annotated[
        bool, Option("--uniform", help="Draw those items uniformly, not by popularity.")
    ] = False,
    sample: Annotated[
        bool, Option("--sample", help="On large data, judge the pages' seeded sample of users, not everyone.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure a checkpoint on the test rows, with 95% intervals over users."""
    from engine.evaluation.result import Protocol

    if uniform and protocol != "sampled":
        raise PalateError("--uniform sets how the sampled protocol draws. Add --protocol sampled.")
    chosen = Protocol(protocol, uniform=uniform)
    recommender = choice.load(name, alpha)
    if sample:
        chosen = replace(chosen, max_users=Protocol.affordable(recommender.data).max_users)
    with progress_bar() as report:
        evaluation = recommender.evaluate(chosen, report)
    if as_json:
        print_json({"dataset": name, "checkpoint": recommender.label, **evaluation.to_json()})
        return
    print(f"{recommender.label} on {name}: {protocol} protocol, {len(evaluation.users):,} users")
    rows = {key: value for key, value in evaluation.summary().items() if key.partition("@")[2] in SHOWN_KS}
    for key, (count, value) in evaluation.slices("ndcg@10").items():
        rows[f"ndcg@10, {key} (n = {count:,})"] = value
    header = ("metric", "mean", "95% interval")
    print_table(header, [(key, f"{v.mean:.4f}", f"{v.low:.4f} to {v.high:.4f}") for key, v in rows.items()])
    print(*evaluation.notes, sep="\n", end="\n" if evaluation.notes else "")


@with_choice
def recommend(
    name: Name,
    choice: Choice,
    user: Annotated[str | None, Option(help="One user's id.")] = None,
    everyone: Annotated[bool, Option("--all", help="Every user.")] = False,
    k: Annotated[int, Option("-k", help="The length of each list.")] = 10,
    alpha: Alpha = None,
) -> None:
    """Print recommendations as CSV: user_id,rank,item_id,score."""
    from engine.data.export import to_csv

    if (user is not None) == everyone:
        raise PalateError("Say whose lists to print: either --user ID or --all.")
    recommender = choice.load(name, alpha)
    with progress_bar() as report:
        lists = recommender.recommend(user, k, report)
    if user is not None and not recommender.data.activity[recommender.data.user_index(user)]:
        remark("This user has no train rows, so this is the popularity list.")
    sys.stdout.write(to_csv(lists))


@with_choice
def explain(
    name: Name,
    user: Annotated[str, Option(help="The user's id.")],
    item: Annotated[str, Option(help="The item's id.")],
    choice: Choice,
    alpha: Alpha = None,
    as_json: Json = False,
) -> None:
    """Show why a model gives a user's item its score."""
    explanation = choice.load(name, alpha).explain(user, item)
    if as_json:
        print_json(explanation.to_json())
        return
    print(explanation.sentence)
    for title, table in explanation.tables().items():
        print(f"\n{title}")
        shown = table.map(lambda cell: f"{cell:.4f}" if isinstance(cell, float) else cell, na_action="ignore")
        print_table(list(table.columns), shown.astype(object).fillna("–").itertuples(index=False))
