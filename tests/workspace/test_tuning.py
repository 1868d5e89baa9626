import numpy as np
import pytest

from engine.analysis.comparison.settings import GAP, KNOWN, NEW, RECOVERY, Trial, calorie_gap, effects
from engine.analysis.groups.lean import calorie_leans
from engine.api.grid import OFF, Grid, tunable_models
from engine.api.measurements import Measurements
from engine.api.tuning import Tuning
from engine.evaluation.protocols import evaluate
from engine.evaluation.result import Protocol
from tests.factories import MatrixScorer, dataset, planted


def judged(data, scores):
    evaluation = evaluate(MatrixScorer(scores), data, Protocol())
    return Trial("ndcg@10", evaluation, evaluation)


def test_knobs_follow_what_each_model_declares():
    assert list(tunable_models(planted())) == ["schgn", "bcpmlp"]
    assert list(tunable_models(dataset([(1, 1, "train")]))) == ["bcpmlp"]


def test_a_knob_has_its_declared_stops_any_trained_one_and_off(workspace):
    workspace.add("clubs", planted(photos=False))
    workspace.train("clubs", epochs=1).evaluate()
    seven = workspace.train("clubs", epochs=1, levels=7)
    measurements, off = (
        Measurements(workspace.context("clubs")),
        workspace.spec("clubs", epochs=1, without=["calories"]),
    )
    grid = Grid(measurements, seven.checkpoint.spec)
    assert (
        grid.axes["levels"] == [OFF, 2, 5, 7, 10, 20, 50, 100] and Grid(measurements, off).specs == grid.specs
    )
    tuning = Tuning(measurements, grid, grid.chosen, None, "ndcg@10")
    levels = tuning.knobs[0]
    assert (levels.value, levels.stops[OFF].spec) == (7, off)
    # Only what was evaluated has a figure: not seven levels, and nothing in between.
    assert [value for value, stop in levels.stops.items() if tuning.effects(stop)["mean"][KNOWN] >= 0] == [10]
    assert tuning.effects(tuning.current)["mean"][RECOVERY] == seven.checkpoint.decisions["masked_recall@10"]
    valid = {spec: checkpoint.valid for spec, checkpoint in measurements.checkpoints.items()}
    for lead, best in ((1.01, tuning.default.spec), (1.1, grid.chosen)):
        valid[grid.chosen]["ndcg@10"] = lead * valid[tuning.default.spec]["ndcg@10"]
        assert Tuning(measurements, grid, grid.chosen, None, "ndcg@10").best.spec == best


def test_known_and_new_dishes_move_apart():
    """Each diner goes on to choose one known dish and one new one."""
    rows = [
        (u, f"k{(u + step) % 20:02}", split)
        for u in range(60)
        for step, split in enumerate(("train", "test"))
    ]
    data = dataset([*rows, *((u, f"n{u % 20:02}", "test") for u in range(60))])
    is_new = data.popularity == 0
    blind = np.random.default_rng(0).random(data.test.shape) - 9 * is_new
    default, better = judged(data, blind), judged(data, blind + data.test.toarray() * is_new)
    found = effects(better, default, [])
    assert found["change"][KNOWN] == 0 and found["mean"][NEW] == 1
    assert found["verdict"].tolist() == ["within chance", "ahead, one seed", "", ""]
    assert effects(better, default, [default, default])["verdict"][NEW] == "gain"
    assert effects(better, default, [default, better])["verdict"][NEW] == "within seed spread"


def test_gaps_on_opposite_sides_do_not_cancel_and_a_wider_one_is_worse():
    data = planted()
    leans = calorie_leans(data).labels
    toward = np.select([leans == "light", leans == "hearty"], [-1, 1])
    default, contrary = (
        judged(data, data.test.toarray() + np.outer(toward, data.calories) / 1e4),
        judged(data, -np.outer(toward, data.calories)),
    )
    evaluation = contrary.full
    later = (evaluation.held_out @ data.calories) / np.diff(evaluation.held_out.indptr)
    gaps = data.calories[evaluation.lists[:, :10]].mean(1) - later
    assert gaps[toward < 0].mean() > 300 and gaps[toward > 0].mean() < -300
    assert np.nanmean(calorie_gap(evaluation)) == pytest.approx(np.abs(gaps[toward != 0]).mean())
    assert effects(contrary, default, [default, default])["verdict"][GAP] == "loss"


def test_a_significant_change_of_no_size_is_slight():
    def trial(recall):
        return Trial("ndcg@10", None, None, {"masked_recall@10": recall, "masked_trials": 10**7})

    verdicts = [
        effects(trial(recall), trial(0.5), [trial(0.5)] * 2)["verdict"][RECOVERY] for recall in (0.505, 0.52)
    ]
    assert verdicts == ["slight", "gain"]
