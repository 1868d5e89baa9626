"""Another recommender with a calibration on top."""

from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from engine.analysis.attributes import counted
from engine.analysis.calibration import calibrator
from engine.analysis.calibration.calibrator import CANDIDATES, Calibration, Calibrator, too_short
from engine.analysis.calibration.forecast import fit_forecast
from engine.api.recommender import Recommender
from engine.data.attributes import known_mean
from engine.errors import PalateError
from engine.evaluation.lists import Allowed, Lists, evaluate_lists, judged_users
from engine.evaluation.metrics import USUAL_K
from engine.evaluation.result import Evaluation, Protocol
from engine.models.config import Abilities
from engine.progress import Report, silent
from engine.store.checkpoints import Checkpoint
from engine.store.fingerprints import IDS, SPLIT, TRAINING, of_field
from engine.store.results import Results
from engine.store.saved import Saved

if TYPE_CHECKING:
    from engine.analysis.reasons import Explanation


class Calibrated(Recommender):
    """Only its settings are stored. It is fitted again when it is first needed."""

    kind = "calibrated"

    def __init__(self, base: Recommender, results: Results, saved: Saved) -> None:
        super().__init__(base.stored, base.data, results)
        self.base, self.calibration = base, Calibration(**saved.settings["calibration"])
        self.saved = saved
        self.key = self.label = self.name = saved.label
        self.version, self.abilities = (
            saved.version + base.version,
            Abilities(attention=base.abilities.attention),
        )

    @property
    def notes(self) -> list[str]:
        return [*self.base.warnings, *self.saved.notes, *self.calibration.notes(self.data)]

    @property
    def beneath(self) -> Checkpoint | None:
        return self.base.beneath

    @property
    def source(self) -> dict[str, str]:
        given = asdict(self.calibration) | {"columns": " and ".join(self.calibration.columns_in(self.data))}
        settings = ", ".join(f"{name} {value}" for name, value in given.items() if value != "")
        return super().source | {"settings": f"{self.base.label}, calibrated with {settings}"}

    def quickest(self, name: str = "full") -> Protocol:
        return Protocol(name) if self.is_evaluated(Protocol(name)) else self.base.quickest(name)

    def result_name(self, protocol: Protocol) -> str:
        """Its lists also follow the values in users.csv, which no fingerprint covers."""
        return f"{super().result_name(protocol)}-{self.stored.digest}"

    def component_attention(self, users: np.ndarray, lists: np.ndarray) -> pd.DataFrame | None:
        return self.base.component_attention(users, lists)

    @cached_property
    def _calibrator(self) -> Calibrator:
        return Calibrator(self.data, self.calibration, self.base.sample)

    def _reranked(
        self, users: np.ndarray, k: int, as_tested: bool, allowed: Allowed | None, report: Report
    ) -> calibrator.Reranked:
        candidates = self.base._lists(users, max(k, CANDIDATES), as_tested, allowed, report)
        unlimited = self.base._lists(users, CANDIDATES, as_tested, None, report).items if allowed else None
        with np.errstate(invalid="ignore"):  # Outside scores can be infinite.
            return self._calibrator.apply(users, candidates, as_tested, unlimited)

    def _lists(
        self, users: np.ndarray, k: int, as_tested: bool, allowed: Allowed | None, report: Report
    ) -> Lists:
        found = self._reranked(users, k, as_tested, allowed, report)
        return Lists(found.items, found.scores).top(k)

    def _list_notes(self, users: np.ndarray, as_tested: bool) -> list[str]:
        return list(self.base._list_notes(users, as_tested))

    def _evaluate(self, protocol: Protocol, report: Report) -> Evaluation:
        users = judged_users(self.data, protocol)
        lists = self._calibrator.tested(users, self.base.evaluate(protocol, report).lists)
        return evaluate_lists(lists, self.data, protocol)

    def _explain(self, user: int, item: int, as_tested: bool) -> "Explanation":
        explanation = self.base._explain(user, item, as_tested)
        found = self._reranked(
            np.array([user]), CANDIDATES, as_tested, self._allowed(as_tested, None), silent
        )
        places = np.flatnonzero(found.items[0] == item).tolist()
        if not places:
            return explanation.adjusted("calibration", 0.0, explanation.rank)
        attribute, [aim] = self._calibrator.attribute, self._calibrator.aims(np.array([user]), as_tested)
        before, after = (
            attribute.amount(known_mean(attribute.plausible[items[items >= 0]]).item())
            for items in (found.items[found.ranks_before <= USUAL_K], found.items[0, :USUAL_K])
        )
        mean = f"the mean {attribute.label} of their top {USUAL_K}"
        effect = f"Leaves {mean} as it was" if before == after else f"Takes {mean} from {before} to {after}"
        evidence = f"{effect}. The aim is {attribute.amount(aim)}."
        return explanation.adjusted("calibration", found.adjustments[0, places[0]], places[0] + 1, evidence)


def to_store(base: Recommender, calibration: Calibration) -> tuple[dict[str, Any], list[str], list[str]]:
    """A calibration's settings, its notes, and the names of the fingerprints that it depends on.

    Raises PalateError where `base` cannot be calibrated in this way.
    """
    if isinstance(base, Calibrated):
        raise PalateError(
            f"{base.label} is calibrated, and a second one would undo that. Choose {base.base.label}."
        )
    attribute = counted(base.data, calibration.attribute, calibration.estimated)
    fit_forecast(base.data, attribute)  # Raises if none can be fitted.
    all_short, notes = shortfall(base)
    if all_short:
        raise PalateError(
            f"The lists of {base.label} are too short to re-rank: none has more than {USUAL_K} new "
            f"items. Import longer ones, of {CANDIDATES} if you can."
        )
    fields = [attribute.name, *["calories_estimated"] * (not calibration.estimated)]
    reads = [IDS, TRAINING, *map(of_field, fields), *(base.checkpoint.inputs if base.checkpoint else [SPLIT])]
    settings = asdict(calibration) | {
        "attribute": attribute.name,
        "columns": calibration.columns_in(base.data),
    }
    return {"base": base.key, "alpha": base.alpha, "calibration": settings}, notes, reads


def shortfall(base: Recommender) -> tuple[bool, list[str]]:
    """Whether all of its lists are too short to re-rank, and a note if any is."""
    if base.has_scores:
        return False, []
    lists = base.lists(np.arange(base.data.n_users), USUAL_K + 1, as_tested=True).items
    short = too_short(lists := lists[lists.max(1) >= 0])
    note = f"Lists that are too short to re-rank, and stay as they are: {short:,} of {len(lists):,}."
    return short == len(lists), [note] * bool(short)
