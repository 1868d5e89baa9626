"""The Audit that `Recommender.audit` returns: its figures, findings, fix, charts and exports."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from engine.analysis.audit import examples
from engine.analysis.audit.ablation import Ablation
from engine.analysis.audit.findings import FOUND, Finding, findings
from engine.analysis.audit.fix import Fix
from engine.analysis.audit.gate import Gate, gate
from engine.analysis.audit.map import fitted_lines
from engine.analysis.audit.overview import Overview
from engine.analysis.audit.pairing import Pairing
from engine.analysis.audit.tables import Tables
from engine.analysis.audit.verdict import Verdict
from engine.analysis.calibration.calibrator import Calibration
from engine.analysis.calibration.sharing import Sample
from engine.analysis.groups.grouping import Group
from engine.errors import PalateError

if TYPE_CHECKING:
    from engine.analysis.audit.charts import Charts

KEPT_FIXES = 8


@dataclass(frozen=True, eq=False)
class Audit(Tables):
    """other: the names of this recommender and another, and the other's lists for the same users.

    calibrated: whether its lists are a calibration's, which takes no second one.
    sample: gives the lists that a fix is fitted to. Without it, they are the audited ones.
    """

    other: tuple[tuple[str, str], np.ndarray] | None = None
    calibrated: bool = False
    sample: Callable[[], Sample] | None = None
    _fixes: dict[Calibration, Fix] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def findings(self) -> list[Finding]:
        """Never empty, and the most telling first."""
        return findings(self)

    @property
    def outcome(self) -> Literal["found", "nothing found", "could not tell"]:
        """Finding nothing speaks for the groups in `judged` alone; `coverage` says whom they leave out."""
        kinds = {finding.kind for finding in self.findings}
        if kinds.intersection(FOUND) and not self.coverage.is_thin:
            return "found"
        return "nothing found" if "clear" in kinds and "unknown" not in kinds else "could not tell"

    @cached_property
    def overview(self) -> Overview:
        """Every attribute against every group, whichever this audit is of."""
        return Overview(self.measures.evaluation, self.measures.estimated)

    @cached_property
    def against(self) -> Pairing | None:
        """Side by side with the recommender that was passed as `against`, if one was."""
        return Pairing(self, self.other[1], self.other[0]) if self.other else None

    @cached_property
    def charts(self) -> "Charts":
        """Makes the audit's Plotly figures, such as `map()` and `histogram(group)`."""
        from engine.analysis.audit.charts import Charts

        return Charts(self)

    def fix(self, strength: float = 1.0, nudge: float = 0.0) -> Fix:
        """What calibration would gain and cost. `Workspace.calibrate` saves it as a recommender.

        strength: from 0, no change, to 1. nudge: the aim, in percent above what each user would choose.
        Raises PalateError for settings out of range, where too few values are known to forecast from, and
        for a recommender that is calibrated already.
        """
        if self.calibrated:
            raise PalateError(
                "These lists are already calibrated. To try another fix, audit what they are made from."
            )
        calibration = Calibration(self.attribute.name, strength, nudge, self.measures.estimated)
        if (fix := self._fixes.get(calibration)) is None:
            if len(self._fixes) >= KEPT_FIXES:
                self._fixes.clear()
            fix = self._fixes[calibration] = Fix(self, calibration, self.sample)
        return fix

    def fix_or_reason(self, strength: float = 1.0, nudge: float = 0.0) -> Fix | str:
        """As `fix`, but data that allow none give the reason. Bad settings still raise."""
        Calibration(strength=strength, nudge=nudge)
        try:
            return self.fix(strength, nudge)
        except PalateError as error:
            return str(error)

    def gate(self, max_gap: float) -> Gate:
        """Whether any group's own gap, or everyone's, clearly exceeds `max_gap`, in the attribute's unit.

        Raises PalateError unless it is a number of 0 or more.
        """
        return gate(self, max_gap)

    def verdict(self, strength: float = 1.0, nudge: float = 0.0) -> Verdict:
        """The report's first page, as text. The arguments and errors are those of `fix_or_reason`."""
        return Verdict.of(self, self.findings, self.overview, self.fix_or_reason(strength, nudge))

    def typical_items(self, group: Group, count: int) -> pd.DataFrame:
        """The `item`s that most set the group's histories apart, and the `share` of it that has each."""
        return examples.typical_items(self, group, count)

    def worst_served(self, group: Group, count: int) -> pd.DataFrame:
        """The `user`, `user_id` and measures of the group's least accurately served users."""
        return examples.worst_served(self, group, count)

    def users(self) -> pd.DataFrame:
        """Every user's id and group, then their measures, which are blank for those not judged."""
        measures = self.measures
        table = measures.table.join(measures.attention.add_prefix("attention_"))
        table = table.set_axis(measures.evaluation.users).reindex(range(self.data.n_users))
        table = table.round(6 + self.attribute.decimals)
        table = table.assign(train_rows=self.data.activity, held_out_rows=np.diff(self.data.test.indptr))
        groups = pd.array(np.array(self.grouping.names)[self.grouping.codes], dtype="str")
        return self.data.users[["user_id"]].assign(group=groups).join(table)

    def to_html(self, strength: float = 1.0, ablation: Ablation | None = None, nudge: float = 0.0) -> str:
        """One file that opens offline, and names no user. `strength` and `nudge` are those of its fix."""
        from engine.analysis.audit.report import render

        return render(self, self.verdict(strength, nudge), self.fix_or_reason(strength, nudge), ablation)

    def to_json(
        self,
        strength: float = 1.0,
        ablation: Ablation | None = None,
        nudge: float = 0.0,
        max_gap: float | None = None,
    ) -> dict[str, Any]:
        """Every figure, with null for one that cannot be measured. The arguments are for `fix` and `gate`."""
        grouping, attribute, fix = self.grouping, self.attribute, self.fix_or_reason(strength, nudge)
        gains = ablation.gains if ablation else []
        content: dict[str, Any] = {
            **self.source,
            "users": len(self.measures.table),
            "attribute": {"name": attribute.name, "unit": attribute.unit} if self.data.attributes else None,
            "outcome": self.outcome,
            "coverage": asdict(self.coverage) | {"sentence": self.coverage.sentence},
            "rule": {"name": grouping.rule, "description": grouping.description, "check": grouping.check},
            "notes": self.notes,
            "findings": self.findings,
            "overview": self.overview.to_json(),
            "groups": {group.name: self._group_json(group) for group in grouping.groups},
            "comparisons": self.comparisons,
            "gaps": [
                {**asdict(gap), "group": gap.group.name, "clear": gap.best.excludes_zero} for gap in self.gaps
            ],
            "calorie_ablation": [{**asdict(gain), "group": gain.group.name} for gain in gains],
        }
        if self.measures.has_values:
            lines = fitted_lines(self.measures).items()
            content |= {
                f"overall_{self.names.gap}": self.overall_gap,
                "bin_edges": self.measures.bins.edges.tolist(),
                "lines": {name: {"slope": slope, "intercept": start} for name, (slope, start) in lines},
            }
        content |= {"no_fix": fix} if isinstance(fix, str) else {"fix": fix.to_json()}
        if breaches := self.breaches:
            content["restrictions"] = vars(breaches) | {"table": breaches.table.to_dict("records")}
        if self.against:
            content["against"] = {"recommender": self.against.labels[1]} | self.against.to_json()
        if max_gap is not None:
            content["gate"] = self.gate(max_gap)
        plain: dict[str, Any] = TypeAdapter(Any).dump_python(content, mode="json")
        return plain

    def _group_json(self, group: Group) -> dict[str, Any]:
        return {
            "label": group.label,
            "users": self.sizes[group],
            "too_small": group not in self.judged,
            "measures": self.means.get(group, {}),
            "attention": self.attention.get(group, {}),
            "histograms": {part: mix.tolist() for part, mix in self.histograms.get(group, {}).items()},
        }
