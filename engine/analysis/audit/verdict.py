"""An audit on one page: what was audited, three findings, the fix and its cost, and what was not judged."""

from dataclasses import dataclass

from engine.analysis.audit.figures import Figures
from engine.analysis.audit.findings import FOUND, UNTOLD, Finding
from engine.analysis.audit.fix import Fix
from engine.analysis.audit.overview import Overview
from engine.analysis.calibration.calibrator import K

TOLD = 3
OFFLINE = (
    "How diners would respond to changed lists. That takes a trial; these figures are from past choices."
)


@dataclass(frozen=True)
class Verdict:
    headline: str
    audited: str
    findings: list[Finding]
    fix: str
    untold: list[str]

    @classmethod
    def of(cls, audit: Figures, findings: list[Finding], overview: Overview, fix: Fix | str) -> "Verdict":
        """The first finding, then broken restrictions, the worst other attribute, and the rest in order."""
        told = [finding for finding in findings if finding.kind not in UNTOLD]
        found = [finding for finding in told if finding.kind in FOUND]
        elsewhere = [
            Finding("gap", gap.sentence, gap.evidence)
            for gap in overview.worst
            if gap.is_clear and gap.attribute != audit.attribute.name
        ]
        broken = [finding for finding in found if finding.kind == "restrictions"]
        ordered = [*found[:1], *broken, *found[1:2], *elsewhere[:1], *found, *elsewhere, *told]
        chosen = list(dict.fromkeys(ordered))[:TOLD]
        untold = [finding.sentence for finding in findings if finding.kind in UNTOLD]
        return cls(
            (findings if findings[0].kind in UNTOLD else chosen)[0].sentence,
            f"The top {K} that {audit.source.get('checkpoint', 'the recommender')} offers each diner, "
            f"against the dishes that they went on to choose. {audit.grouping.description}",
            chosen,
            fix if isinstance(fix, str) else fix.summary,
            [*audit.warnings, *untold, audit.coverage.sentence, *filter(None, [overview.untold]), OFFLINE],
        )
