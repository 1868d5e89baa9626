"""The command that audits a recommender."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from engine.cli.options import Alpha, AttributeName, Choice, Json, Name, Nudge, Strength, with_choice
from engine.cli.output import print_json, print_table, remark, write_file
from engine.cli.progress import progress_bar
from engine.errors import PalateError

if TYPE_CHECKING:
    import pandas as pd

    from engine.analysis.audit.ablation import Ablation
    from engine.analysis.audit.fix import Fix
    from engine.analysis.audit.result import Audit

EXIT_CODES = {"passed": 0, "exceeded": 3, "unknown": 4}


@with_choice
def audit(
    name: Name,
    choice: Choice,
    alpha: Alpha = None,
    attribute: AttributeName = None,
    rule: Annotated[
        str | None,
        Option(help="lean (the default), paper, activity (history length), or a column of users.csv."),
    ] = None,
    threshold: Annotated[
        int | None, Option(help="The paper rule's widest span of levels; 1 by default.")
    ] = None,
    estimated: Annotated[bool, Option(help="Whether estimated calories count.")] = True,
    against: Annotated[
        str | None, Option(metavar="MODEL", help="Another model or label, to audit side by side.")
    ] = None,
    strength: Strength = 1.0,
    nudge: Nudge = 0.0,
    max_gap: Annotated[
        float | None,
        Option(metavar="X", help="Exit 3 if a group's gap clearly exceeds X, and 4 if the data cannot tell."),
    ] = None,
    everyone: Annotated[
        bool, Option("--all", help="Judge every user, where large data would be sampled.")
    ] = False,
    as_json: Json = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a report that opens offline.")] = None,
    users: Annotated[
        bool, Option("--users", help="Print CSV: user_id,group and each user's measures.")
    ] = False,
    lists: Annotated[
        bool, Option("--lists", help="Print the calibrated lists as CSV: user_id,rank,item_id.")
    ] = False,
) -> None:
    """Find whom a recommender serves badly, whether that is chance, and what a fix would cost."""
    from engine.api.ablations import whole_data
    from engine.api.tables import to_csv
    from engine.api.workspace import Workspace

    if as_json + (html is not None) + users + lists > 1:
        raise PalateError("--json, --html, --users and --lists are different outputs. Choose one.")
    if threshold is not None and rule != "paper":
        raise PalateError("--threshold belongs to the paper's rule. Add --rule paper.")
    if against is not None and (users or lists):
        raise PalateError("--users and --lists are about one recommender. Leave out --against.")
    recommender, workspace = choice.load(name, alpha), Workspace()
    with progress_bar() as report:
        found = recommender.audit(
            rule,
            threshold=1 if threshold is None else threshold,
            estimated=estimated,
            protocol="full" if everyone or lists else None,
            report=report,
            attribute=attribute,
            against=None if against is None else workspace.load(name, against),
        )
        gate = None if max_gap is None else found.gate(max_gap)
        ablation = None if users or lists else whole_data(workspace.context(name), recommender, found, report)
    if users:
        sys.stdout.write(to_csv(found.users()))
        remark(found.coverage.sentence, *found.notes)
    elif lists:
        fix = found.fix(strength, nudge)
        sys.stdout.write(to_csv(fix.table()))
        remark(*fix.notes, *found.notes)
    elif as_json:
        print_json(found.to_json(strength, ablation, nudge, max_gap))
    elif html:
        write_file(html, found.to_html(strength, ablation, nudge))
        print(f"Wrote {html}.")
    else:
        _print(found, found.fix_or_reason(strength, nudge), ablation, overview=attribute is None)
    if gate:
        sys.stdout.flush()
        remark(gate.sentence)
        raise Exit(EXIT_CODES[gate.outcome])


def _print(found: "Audit", fix: "Fix | str", ablation: "Ablation | None", overview: bool) -> None:
    print(f"{found.source['checkpoint']} on {found.source['dataset']}. {found.coverage.sentence}")
    for warning in found.warnings:
        print(warning)
    if overview and len(found.data.attributes) > 1 and found.overview.gaps:
        _section(f"Every attribute, at its worst. {found.overview.caption}", found.overview.table())
    print()
    for finding in found.findings:
        print(f"- {finding.sentence}\n  {finding.evidence}")
    _section(found.groups_caption, found.group_table())
    if found.gaps:
        _section(found.gaps_caption, found.gap_table())
    if found.breaches:
        _section(found.breach_caption, found.breach_table())
    if pairing := found.against:
        _section(f"{pairing.sentence()} {pairing.by_group()}", pairing.change_table())
    if ablation:
        _section(f"{ablation.sentence()} {ablation.caption}", ablation.table())
    if isinstance(fix, str):
        print(f"\nNo fix. {fix}")
    else:
        _section(
            f"Strength {fix.strength:g}. {fix.summary}", fix.change_table() if fix.changes_lists else None
        )
    for note in found.notes:
        if note not in found.warnings:
            print(f"\nNote: {note}")


def _section(title: str, table: "pd.DataFrame | None") -> None:
    print(f"\n{' '.join(title.split())}")
    if table is not None and len(table):
        print_table(list(table.columns), table.to_numpy().tolist())
