"""How far the audit can be trusted, on simulated diners, and what it finds on allrecipes-dense."""

import tempfile
from collections import Counter

import numpy as np
import pandas as pd

from benchmarks import audit_simulations as simulations
from benchmarks.common import real_dataset
from engine import Workspace
from engine.analysis.audit.map import lines_sentence
from engine.analysis.audit.measures import Measures
from engine.analysis.audit.result import Audit
from engine.api.ablations import whole_data
from engine.api.recommender import Recommender
from engine.demo.diners import DinerSettings
from engine.progress import silent

KITCHENS = 40
RANDOM_AUDITS = 1000


def lean_rule() -> None:
    lengths = [1, 3, 5, 10, 20, 40, 80, 150]
    rates = sum(simulations.false_flags(lengths, 2000, seed) for seed in range(5)) / 5
    print("Flagged among diners who choose by popularity alone, by train rows (10,000 diners each)")
    print(rates.map("{:.1%}".format).to_frame().T.to_string(index=False))
    power = {
        rows: {strength: simulations.power(strength, rows, 2000, 0) for strength in (0.2, 0.4, 0.6, 0.8, 1.2)}
        for rows in (5, 10, 20, 40, 80)
    }
    print("\nLeans found, by strength (rows) and train rows (columns); about 1,000 leaning diners each")
    print(pd.DataFrame(power).map("{:.0%}".format).to_string())


def built_models() -> None:
    fair: Counter[str | None] = Counter(dict.fromkeys(("kcal_gap", "ndcg@10", "miscalibration_excess"), 0))
    caught = 0
    for seed in range(KITCHENS):
        simulated = simulations.kitchen(DinerSettings(seed=seed))
        findings = simulations.audit(simulated.data, simulations.true_taste(simulated, seed)).findings
        fair.update({finding.measure for finding in findings if finding.measure})
        unfair = simulations.audit(simulated.data, simulations.too_heavy_for_light_eaters(simulated, seed))
        caught += (unfair.findings[0].measure, unfair.findings[0].group) == ("kcal_gap", "light")
    print(f"\nOf {KITCHENS} kitchens of 1,600 diners:")
    print(f"  a model that samples from true taste gets a finding in {dict(fair)}")
    print(f"  one tilted against light eaters is caught, as the first finding, in {caught}")


def random_groups(title: str, measures: Measures) -> None:
    designs = {
        "2 equal groups": np.full(2, 1 / 2),
        "8 equal groups": np.full(8, 1 / 8),
        "groups of 2.5%, 2.5% and 95%": np.array([0.025, 0.025, 0.95]),
        "2 groups by history length alone": simulations.by_length_alone(measures.evaluation.data),
    }
    print(f"\nShare of {RANDOM_AUDITS:,} audits of {title} with any clear gap: as measured, at equal length")
    for name, chances in designs.items():
        rng = np.random.default_rng(0)
        audits = (simulations.audit_at_random(measures, chances, rng).gaps for _ in range(RANDOM_AUDITS))
        clear = [[[gap.raw.excludes_zero, gap.best.excludes_zero] for gap in gaps] for gaps in audits]
        raw, adjusted = np.mean([np.any(one, 0) for one in clear], 0)
        print(f"  {name}: {raw:.1%}, {adjusted:.1%}")


def real_findings(recommender: Recommender) -> Audit:
    audit = recommender.audit()
    print(f"\n{recommender.label} on allrecipes-dense\n{lines_sentence(audit.measures)}")
    for finding in audit.findings:
        print(f"- {finding.sentence} {finding.evidence}")
    print(audit.group_table().to_string(index=False))
    return audit


def allrecipes() -> None:
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(home)
        workspace.add("dense", real_dataset("allrecipes-dense"))
        real_findings(workspace.train("dense", "popularity"))
        random_groups("EASE on allrecipes-dense", real_findings(workspace.train("dense", "ease")).measures)
        schgn = workspace.train("dense", "schgn")
        real_findings(schgn)
        workspace.train("dense", "schgn", without="calories")
        for rule in ("lean", "paper"):
            audit = schgn.audit(rule)
            if ablation := whole_data(workspace.context("dense"), schgn, audit, silent):
                print(f"\n{audit.groups_caption}\n{ablation.sentence()}")
                print(ablation.table().to_string(index=False))


if __name__ == "__main__":
    lean_rule()
    built_models()
    simulated = simulations.kitchen(DinerSettings())
    random_groups("simulated diners", simulations.measure(simulated.data, simulated.log_taste))
    allrecipes()
