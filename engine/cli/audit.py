"""The command that audits a checkpoint."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from engine.cli.options import Alpha, Choice, Json, Name, with_choice
from engine.cli.output import print_json, print_table, progress_bar, remark
from engine.errors import PalateError

if TYPE_CHECKING:
    from engine.analysis.audit.ablation import Cell
    from engine.analysis.audit.result import Audit


@with_choice
def audit(
    name: Name,
    choice: Choice,
    alpha: Alpha = None,
    rule: Annotated[
        str | None,
        Option(
            help="lean (the default), paper, activity (the default without calories), or a users.csv column."
        ),
    ] = None,
    threshold: Annotated[
        int | None, Option(help="The paper rule's widest span of levels; 1 by default.")
    ] = None,
    estimated: Annotated[bool, Option(help="Whether estimated calories count.")] = True,
    strength: Annotated[float, Option(help="The re-ranking's strength: 0 to 1, in steps of 0.05.")] = 0.5,
    everyone: Annotated[
        bool, Option("--all", help="Judge every user, where large data would be sampled.")
    ] = False,
    as_json: Json = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a report that opens offline.")] = None,
    users: Annotated[
        bool, Option("--users", help="Print CSV: user_id,group and each user's measures.")
    ] = False,
    lists: Annotated[
        bool, Option("--lists", help="Print the re-ranked lists as CSV: user_id,rank,item_id.")
    ] = False,
) -> None:
    """Find whom a checkpoint serves badly, whether that is chance, and what a fix would cost."""
    from engine import Workspace
    from engine.api.ablations import whole_data
    from engine.data.export import to_csv
    from engine.evaluation.result import Protocol

    if as_json + (html is not None) + users + lists > 1:
        raise PalateError("--json, --html, --users and --lists are different outputs. Choose one.")
    if threshold is not None and rule != "paper":
        raise PalateError("--threshold belongs to the paper's rule. Add --rule paper.")
    recommender = choice.load(name, alpha)
    with progress_bar() as report:
        found = recommender.audit(
            rule,
            threshold=1 if threshold is None else threshold,
            estimated=estimated,
            protocol=Protocol() if everyone or lists else None,
            report=report,
        )
        cells = [] if users or lists else whole_data(Workspace(), name, recommender, found, report)
    if users or lists:
        sys.stdout.write(to_csv(found.users() if users else found.fix(strength).table()))
        remark(*found.notes)
    elif as_json:
        print_json(found.to_json(strength, cells))
    elif html:
        _write(html, found.to_html(strength, cells))
    else:
        _print(found, strength, cells)


def _write(path: Path, report: str) -> None:
    try:
        path.write_text(report, encoding="utf-8")
    except OSError as error:
        raise PalateError(
            f"Could not write {path}: {error.strerror}. Name a file in a folder that exists."
        ) from error
    print(f"Wrote {path}.")


def _print(found: "Audit", strength: float, cells: "list[Cell]") -> None:
    from engine.analysis.audit import ablation, tables
    from engine.analysis.audit.findings import rule_check

    sections = {f"{found.grouping.description} {rule_check(found)}".strip(): tables.group_table(found)}
    if found.gaps:
        sections[tables.gaps_caption(found)] = tables.gap_table(found)
    if cells:
        sections[f"{ablation.ablation_sentence(cells)} {ablation.CAVEAT}"] = ablation.ablation_table(cells)
    if found.measures.has_calories:
        fix = found.fix(strength)
        sections[f"Strength {strength:g}. {fix.sentence()} {fix.by_group()}".strip()] = tables.fix_table(fix)
    judged = len(found.measures.table)
    print(f"{found.source['checkpoint']} on {found.source['dataset']}: full protocol, {judged:,} users\n")
    for finding in found.findings:
        print(f"- {finding.sentence}\n  {finding.evidence}")
    for title, table in sections.items():
        print(f"\n{title}")
        print_table(list(table.columns), table.to_numpy().tolist())
    for note in found.notes:
        print(f"\nNote: {note}")
