"""The Audit that `Recommender.audit` returns: its figures, findings, fix and exports."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from engine.analysis.audit.ablation import Cell
from engine.analysis.audit.figures import Figures
from engine.analysis.audit.findings import Finding, findings
from engine.analysis.audit.fix import DEFAULT_STRENGTH, Fix
from engine.analysis.audit.map import fitted_lines
from engine.analysis.groups.grouping import Group


class Audit(Figures):
    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self)

    def fix(self, strength: float = DEFAULT_STRENGTH) -> Fix:
        """Calibrated re-ranking, at a strength from 0 to 1 in steps of 0.05."""
        return Fix(self, round(strength, 9))

    def users(self) -> pd.DataFrame:
        """Every user's id and group, then their measures, which are blank for those not judged."""
        measures = self.measures
        table = measures.table.join(measures.attention.add_prefix("attention_"))
        table = table.set_axis(measures.evaluation.users).reindex(range(self.data.n_users)).round(6)
        table = table.assign(train_rows=self.data.activity, held_out_rows=np.diff(self.data.test.indptr))
        groups = pd.array(np.array(self.grouping.names)[self.grouping.codes], dtype="str")
        return self.data.users[["user_id"]].assign(group=groups).join(table)

    def to_html(self, strength: float = DEFAULT_STRENGTH, ablation: Sequence[Cell] = ()) -> str:
        """One file that opens offline."""
        from engine.analysis.audit.report import render

        return render(self, self.findings, self._fix_if_possible(strength), list(ablation))

    def to_json(self, strength: float = DEFAULT_STRENGTH, ablation: Sequence[Cell] = ()) -> dict[str, Any]:
        """A figure that cannot be measured is null."""
        grouping, fix = self.grouping, self._fix_if_possible(strength)
        content = {
            **self.source,
            "users": len(self.measures.table),
            "rule": {"name": grouping.rule, "description": grouping.description, "check": grouping.check},
            "notes": self.notes,
            "findings": self.findings,
            "groups": {group.name: self._group_json(group) for group in grouping.groups},
            "comparisons": self.comparisons,
            "gaps": [
                {**asdict(gap), "group": gap.group.name, "clear": gap.best.excludes_zero} for gap in self.gaps
            ],
            "calorie_ablation": [{**asdict(cell), "group": cell.group.name} for cell in ablation],
        }
        if fix:
            lines = fitted_lines(self.measures).items()
            each = [
                {
                    "changes": fix.changes(group),
                    "curve": fix.curve[group].reset_index(names="strength").to_dict("list"),
                }
                for group in fix.groups
            ]
            content |= {
                "overall_kcal_gap": self.overall_kcal_gap,
                "bin_edges": self.measures.bins.edges.tolist(),
                "lines": {name: {"slope": slope, "intercept": start} for name, (slope, start) in lines},
                "fix": {
                    "strength": fix.strength,
                    "everyone": each.pop(),
                    "groups": {group.name: entry for group, entry in zip(self.judged, each, strict=True)},
                },
            }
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

    def _fix_if_possible(self, strength: float) -> Fix | None:
        return self.fix(strength) if self.measures.has_calories else None
