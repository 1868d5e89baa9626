"""The audit on simulated diners, where the truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

from benchmarks import audit_simulations as simulations
from engine.analysis.audit.examples import typical_items, worst_served
from engine.analysis.audit.map import Box, by_selection, drawn, fitted_lines
from engine.analysis.audit.result import Audit
from engine.analysis.groups.grouping import EVERYONE, Group, Grouping
from engine.demo.diners import DinerSettings
from engine.errors import PalateError
from tests.factories import planted


@pytest.fixture(scope="module")
def kitchen():
    return simulations.kitchen(DinerSettings(diners=1200))


@pytest.fixture(scope="module")
def fair(kitchen):
    return simulations.audit(kitchen.data, simulations.true_taste(kitchen, 0))


@pytest.fixture(scope="module")
def unfair(kitchen):
    return simulations.audit(kitchen.data, simulations.too_heavy_for_light_eaters(kitchen, 0, tilt=1))


def test_sampling_from_true_taste_gets_no_kcal_finding_though_history_suggests_one(fair):
    assert not [finding for finding in fair.findings if finding.measure == "kcal_gap"]
    light = fair.means[fair.group("light")]
    assert light["kcal_list"].low > light["kcal_history"].high
    (offered, _), (chosen, _) = fitted_lines(fair.measures).values()
    assert offered == pytest.approx(chosen, abs=0.06)


def test_a_model_built_to_overfeed_light_eaters_is_caught(unfair, kitchen):
    data, measures, light = kitchen.data, unfair.measures, unfair.members[unfair.group("light")]
    held_out = measures.evaluation.held_out.toarray()
    gaps = data.calories[measures.lists].mean(1) - held_out @ data.calories / held_out.sum(1)
    assert unfair.findings[0].sentence == (
        f"Light eaters are offered {gaps[light].mean():.0f} kcal more per dish than they go on to choose."
    )


def test_kcal_findings_come_in_the_order_of_the_figures_that_they_state(kitchen):
    """The smaller group stands out more from the rest, but the larger is further from its own choices."""
    calories = kitchen.data.calories
    codes = np.arange(kitchen.data.n_users) % 10
    codes = np.where(codes < 1, 0, np.where(codes < 8, 1, 2))
    tilt = np.array([-1.0, 1.5, 0.0])[codes, None]
    measures = simulations.measure(kitchen.data, simulations.true_taste(kitchen, 0) + tilt * np.log(calories))
    groups = tuple(Group(name, name, name) for name in "abc")
    audit = Audit(measures, Grouping("x", "", groups, codes), {})
    adjusted = {gap.group.name: abs(gap.best.mean) for gap in audit.gaps if gap.measure == "kcal_gap"}
    assert adjusted["a"] > adjusted["b"]
    assert [finding.group for finding in audit.findings[:2]] == ["b", "a"]


def test_a_gap_for_everyone_comes_before_a_difference_in_the_mix(kitchen):
    audit = simulations.audit(kitchen.data, kitchen.log_taste + np.log(kitchen.data.calories))
    told = [(finding.kind, finding.measure) for finding in audit.findings]
    assert told.index(("everyone", "kcal_gap")) < told.index(("gap", "miscalibration_excess"))


def test_a_model_that_guesses_for_one_region_is_caught(kitchen):
    north = (kitchen.data.users["region"] == "North").to_numpy()[:, None]
    audit = simulations.audit(kitchen.data, np.where(north, 0, kitchen.log_taste), "region")
    accuracy = [finding for finding in audit.findings if finding.measure == "ndcg@10"]
    assert [(finding.kind, finding.group) for finding in accuracy] == [("gap", "North")]
    assert "lower for diners with region “North”" in accuracy[0].sentence


@pytest.mark.parametrize("chances", [[0.5, 0.5], [0.04, 0.16, 0.3, 0.5]])
def test_random_groups_get_a_gap_in_about_one_audit_in_twenty_at_most(unfair, chances):
    rng = np.random.default_rng(0)
    audits = [simulations.audit_at_random(unfair.measures, np.array(chances), rng) for _ in range(200)]
    assert np.mean([any(gap.best.excludes_zero for gap in audit.gaps) for audit in audits]) <= 0.06


def test_groups_that_differ_only_in_history_length_are_not_called_biased(kitchen):
    measures, chances = (
        simulations.measure(kitchen.data, kitchen.log_taste),
        simulations.by_length_alone(kitchen.data),
    )
    kinds = [
        found.kind
        for found in simulations.audit_at_random(measures, chances, np.random.default_rng(0)).findings
    ]
    assert kinds[0] == "clear"
    assert "length" in kinds


@pytest.mark.parametrize(
    ("codes", "between"),
    [
        (np.arange(1200) % 3, "the groups in"),
        (np.r_[np.arange(1190) % 2, [2] * 10], "the groups large enough to judge in"),
    ],
)
def test_no_clear_difference_is_not_claimed_for_a_group_too_small_to_compare(fair, codes, between):
    groups = tuple(Group(name, name, f"Diners {name}") for name in "abc")
    found = Audit(fair.measures, Grouping("planted", "", groups, codes), {}).findings
    assert found[0].sentence.startswith(f"No clear difference between {between}")


def test_one_judged_group_among_small_ones_is_could_not_tell(fair):
    groups = tuple(Group(name, name, f"Diners {name}") for name in "abc")
    audit = Audit(fair.measures, Grouping("planted", "", groups, np.repeat([0, 1, 2], [1160, 20, 20])), {})
    assert [finding.sentence for finding in audit.findings] == ["Too small to judge: b (20) and c (20)."]
    assert (audit.outcome, audit.gate(100).outcome, audit.coverage.judged) == (
        "could not tell",
        "unknown",
        1160,
    )


def test_blank_calories_are_could_not_tell_in_every_form(kitchen):
    calories = kitchen.data.items["calories"]
    data = replace(
        kitchen.data, items=kitchen.data.items.assign(calories=calories.where(calories.index % 33 == 0))
    )
    audit = simulations.audit(data, simulations.true_taste(kitchen, 0), "region")
    assert audit.findings[0].sentence.startswith("Could not tell about calories: only")
    assert [found.sentence[-20:] for found in audit.findings if found.kind == "clear"] == [
        " in ranking quality."
    ]
    assert "on 3% of recipes" in audit.coverage.sentence
    assert audit.verdict().headline == audit.findings[0].sentence
    assert (audit.outcome, audit.gate(1000).outcome, audit.overview.gaps) == ("could not tell", "unknown", [])


def test_the_gate_names_the_group_and_passes_only_where_it_could_have_failed(fair, unfair):
    assert (unfair.gate(20).outcome, unfair.gate(20).groups[0]) == ("exceeded", "light")
    assert [fair.gate(limit).outcome for limit in (50, 1)] == ["passed", "unknown"]
    with pytest.raises(PalateError, match="0 or more"):
        fair.gate(-1)


def test_the_overview_puts_the_worst_attribute_and_group_first(kitchen):
    rng, north = np.random.default_rng(0), (kitchen.data.users["region"] == "North").to_numpy()
    salt = rng.lognormal(-1, 0.8, kitchen.data.n_items)
    items = kitchen.data.items.assign(price=rng.normal(0, 3, len(salt)), salt_g=salt)
    data, scores = replace(kitchen.data, items=items), simulations.true_taste(kitchen, 0)
    assert not simulations.audit(data, scores).overview.gaps[0].is_clear
    audit = simulations.audit(data, scores + np.outer(north, np.log(salt)))
    worst, held_out = audit.overview.gaps[0], data.test[np.flatnonzero(north)].toarray()
    gap = (salt[audit.measures.lists[north]].mean(1) - held_out @ salt / held_out.sum(1)).mean()
    assert worst.sentence.startswith(f"Diners with region “North” are offered {gap:.3f} g more salt per dish")
    assert worst.sentence in [finding.sentence for finding in audit.verdict().findings]


def test_the_curves_of_a_fair_model_meet_and_the_fix_brings_an_unfair_ones_together(fair, unfair):
    def widest(figure, trace):
        return np.abs(np.subtract(figure.data[trace].y, figure.data[0].y)).max()

    fixed = unfair.charts.curves(unfair.fix())
    assert max(widest(fair.charts.curves(), 1), widest(fixed, 2)) < widest(fixed, 1) / 1.5


def test_a_handful_of_diners_get_no_fitted_lines_and_no_word_on_the_cost_of_the_fix():
    data = planted(n_users=8)
    few = simulations.audit(data, np.random.default_rng(0).random(data.train.shape))
    assert few.charts.map_caption == "Each mark is a diner."
    assert few.fix(1).sentence().endswith("too few to judge the cost.")


def test_a_fix_with_nothing_to_mend_says_so():
    data = planted()
    data = replace(data, items=data.items.assign(calories=300.0))
    audit = simulations.audit(data, np.random.default_rng(0).random(data.train.shape))
    assert audit.fix(1).sentence() == "At this strength, calibration changes no list."


def test_the_fix_mends_what_was_found(unfair):
    fix, light = unfair.fix(0.8), unfair.group("light")
    gap, mismatch = fix.changes(light)["kcal_gap"], fix.changes(EVERYONE)["miscalibration_held_out"]
    assert gap.before == pytest.approx(unfair.means[light]["kcal_gap"].mean)
    assert abs(gap.after) < gap.before / 2
    assert mismatch.relative < 0
    assert f"light eaters from {gap.before:+.0f} to" in fix.sentence()
    assert fix.curve[light]["kcal_gap"].is_monotonic_decreasing
    assert fix.curve[light]["kcal_gap"][0.8] == pytest.approx(gap.after)

    user = fix.examples(light, 1)[0]
    example, unchanged = fix.example(user), unfair.fix(0).example(user)
    assert abs(example.mean_after - example.aim) < abs(example.mean_before - example.aim)
    assert np.array_equal(unchanged.after, example.before)
    with pytest.raises(PalateError, match="from 0 to 1"):
        unfair.fix(1.5)


def test_examples_stand_for_their_group(unfair, kitchen):
    light, hearty = (typical_items(unfair, unfair.group(name), 5)["item"] for name in ("light", "hearty"))
    assert kitchen.data.calories[light].max() < kitchen.data.calories[hearty].min()
    worst = worst_served(unfair, unfair.group("light"), 5)
    assert (worst["ndcg@10"] == 0).all()
    assert set(unfair.grouping.codes[worst["user"]]) == {0}


def test_a_region_of_the_map_is_a_group_and_a_small_one_says_so(fair):
    table = fair.measures.table
    wide, tiny = (
        Audit(fair.measures, by_selection(fair.measures, Box(0, top, 0, 9999)), {}) for top in (300, 150)
    )
    assert wide.sizes[wide.group("selected")] == (table["kcal_history"] <= 300).sum()
    assert (
        tiny.findings[0].sentence == f"Too small to judge: Selected ({(table['kcal_history'] <= 150).sum()})."
    )
    assert not tiny.gaps


def test_a_crowded_map_is_thinned_but_keeps_its_outliers(fair):
    shown = drawn(fair.measures)
    assert f"{shown.sum():,} of 1,200" in fair.charts.map_caption
    points = fair.measures.table[["kcal_history", "kcal_list"]].to_numpy()
    assert KDTree(points[shown]).query(points)[0].max() < 30
    trace = fair.charts.map().data[1]
    assert points[fair.data.user_index(fair.charts.user_at(1, 7))].round().tolist() == [
        trace.x[7],
        trace.y[7],
    ]


def test_the_fix_names_a_group_that_pays_for_it(kitchen):
    """Only the North's lists hold their later choices, so only they have anything to lose."""
    data, north = kitchen.data, (kitchen.data.users["region"] == "North").to_numpy()[:, None]
    noise = np.random.default_rng(0).random(data.test.shape)
    audit = simulations.audit(data, noise + np.where(north, 1, -1) * data.test.toarray(), "region")
    loss = -audit.fix(1).changes(audit.group("North"))["ndcg@10"].relative
    assert audit.fix(1).by_group().endswith(f"clearly falls, by {loss:.1%} for diners with region “North”.")
    assert not audit.fix(0).by_group()
