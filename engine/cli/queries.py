"""Commands that read a recommender."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from engine.cli.options import Alpha, AsTested, Choice, Json, Name, ProtocolName, with_choice
from engine.cli.output import print_json, print_table, remark
from engine.cli.progress import progress_bar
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
    """Measure a recommender on the test rows, with 95% intervals over users."""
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
        content = evaluation.to_json()
        content["notes"] += recommender.notes
        print_json({"dataset": name, "checkpoint": recommender.label, **content})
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
    as_tested: AsTested = False,
    exclude: Annotated[
        list[str] | None, Option(metavar="WORD", help="Leave out an ingredient, or a family such as nuts.")
    ] = None,
    diet: Annotated[
        list[str] | None, Option(help="Keep to a diet, such as vegetarian or gluten-free.")
    ] = None,
    caps: Annotated[
        list[str] | None, Option("--max", metavar="COLUMN=X", help="A cap per dish, as in calories=600.")
    ] = None,
    menu: Annotated[Path | None, Option(metavar="FILE", help="Offer only the dishes in this file.")] = None,
) -> None:
    """Print lists of what each user does not have yet, as CSV: user_id,rank,item_id,score."""
    from engine.api.limits import read_caps
    from engine.api.tables import to_csv

    if (user is not None) == everyone:
        raise PalateError("Say whose lists to print: either --user ID or --all.")
    recommender = choice.load(name, alpha)
    with progress_bar() as report:
        lists = recommender.recommend(
            user, k, report, as_tested, exclude or (), diet or (), read_caps(caps or []), menu, remark
        )
    sys.stdout.write(to_csv(lists))
