import json

import pandas as pd
import pytest

from dashboard.components import metrics
from dashboard.tune import words as tune_words
from engine import Workspace
from engine.api.sweep import grid
from engine.api.tasks import sweeping, training
from engine.api.tuning import Knob
from engine.jobs.job import Job
from engine.store.files import lock_for, write_manifest
from tests.dashboard.driving import run_page
from tests.factories import planted


def words(app):
    return " ".join(element.proto.body for element in app.get("html") if "<p " in element.proto.body)


@pytest.fixture
def clubs(workspace):
    workspace.add("clubs", planted())
    return workspace


def test_a_slider_selects_another_checkpoint_or_offers_to_train_it(clubs):
    clubs.train("clubs", epochs=1).evaluate()
    five = clubs.train("clubs", epochs=1, levels=5)
    figure = metrics.formatted("ndcg@10", five.evaluate().estimate("ndcg@10").mean)
    app = run_page("tune", data="clubs")
    assert "At the default" in words(app)

    app.select_slider[0].set_value("5").run()
    assert app.query_params["model"] == five.checkpoint.spec.key
    assert "With calorie levels at 5, " in words(app)
    assert app.metric[0].value == figure

    assert "with calorie levels off" in words(app.select_slider[0].set_value("Off").run())
    app.select_slider[0].set_value("20").run()
    assert "with calorie levels at 20" in words(app)
    assert "is not trained yet" in words(app)
    assert "Train this setting" in [button.label for button in app.button]
    assert app.query_params["model"] == five.checkpoint.spec.key
    assert {tile.value for tile in app.metric} == {"–"}

    clubs.train("clubs", epochs=1, levels=20).evaluate()
    assert "With calorie levels at 20" in words(app.run())


def test_the_fusion_slider_shows_what_a_fresh_evaluation_finds(clubs):
    recommender = clubs.train("clubs", "bcpmlp", epochs=2, source_epochs=1, pmlp_epochs=1, alpha=0.9)
    app = run_page("tune", data="clubs", metric="Choices found", k="5")
    app.slider[0].set_value(0.07).run()
    assert app.query_params["alpha"] == "0.07"
    fresh = recommender.fused_at(0.07).evaluate().estimate("recall@5")
    assert app.metric[0].value == metrics.formatted("recall@5", fresh.mean)


def test_a_read_only_dashboard_starts_no_job(clubs, monkeypatch):
    monkeypatch.setenv("PALATE_READ_ONLY", "1")
    clubs.train("clubs", epochs=1)
    app = run_page("tune", data="clubs", untrained=clubs.spec("clubs", epochs=1, levels=5).key)
    assert "read-only" in words(app)
    assert not [button for button in app.button if "Train" in button.label]
    assert clubs.jobs.all() == []


def test_a_job_is_followed_across_a_reload_and_cancelled(tab, served_home):
    workspace = Workspace(served_home)
    workspace.add("waiting", planted())
    workspace.train("waiting", "popularity")
    request = training("waiting", workspace.spec("waiting"))
    folder = served_home / "datasets/waiting/checkpoints" / workspace.stored("waiting").digest
    # Training waits for this lock, so the job lasts as long as the test needs it to.
    with lock_for(folder / workspace.spec("waiting").key):
        tab.open("tune", data="waiting").page.get_by_role("button", name="Train SCHGN").click()
        tab.page.get_by_role("button", name="Cancel").wait_for()
        tab.page.reload()
        tab.page.get_by_role("button", name="Cancel").click()
        tab.page.get_by_role("button", name="Train SCHGN").wait_for()
    assert workspace.jobs.find(request).status == "cancelled"
    assert len(workspace.checkpoints("waiting")) == 1


def test_back_returns_to_a_stop_that_is_not_trained(tab, served_home):
    workspace = Workspace(served_home)
    workspace.add("stops", planted(photos=False))
    for levels in (10, 2):
        workspace.train("stops", epochs=1, levels=levels).evaluate()
    untrained = tab.open("tune", data="stops", k=5).nudge("ArrowLeft").answer
    assert "at 5 is not trained" in untrained and "at 2" in tab.nudge("ArrowLeft").answer
    tab.page.go_back()
    tab.page.get_by_text(untrained).wait_for()
    assert tab.params["k"] == "5"


def test_a_stop_that_a_sweep_will_train_is_not_offered(clubs, monkeypatch):
    clubs.train("clubs", epochs=1).evaluate()
    specs = grid(clubs.dataset("clubs"), epochs=1)
    job = Job(sweeping("clubs", specs), pid=0, started=0)
    monkeypatch.setattr(type(clubs.jobs), "all", lambda _: [job])
    monkeypatch.setattr(type(clubs.jobs), "find", lambda _, request: job if request == job.request else None)
    app = run_page("tune", data="clubs", untrained=specs[-1].key)
    assert "will train this setting" in words(app)
    assert not [button for button in app.button if "Train" in button.label]


def test_the_answer_says_what_moved_and_what_did_not():
    effects = pd.DataFrame(
        {
            "mean": [0.19, 0.139, 120, 0.5],
            "verdict": ["within chance", "loss", "gain", "within seed spread"],
        },
        index=["known", "new", "calorie gap", "recovery"],
    )
    assert tune_words.moved("calorie levels off", effects, tune_words.effect_words("ndcg@10", True)) == (
        "With calorie levels off, new dishes rank worse and the calorie gap narrows; "
        "known dishes and ingredient guessing do not clearly move."
    )


def test_the_default_says_what_each_knob_moves():
    def line(*verdicts):
        return pd.DataFrame({"effect": ["known", "new"], "verdict": verdicts, "measured": True, "mean": 0.1})

    knobs = [Knob(title, "", True, 0, {}) for title in ("Calorie levels", "Depth")]
    lines = [line("slight", "loss"), line("within chance", "within seed spread")]
    assert tune_words.overview(knobs, lines, tune_words.effect_words("ndcg@10", True)) == (
        "Turning calorie levels moves the ranking of new dishes; no setting clearly moves known dishes."
    )


def test_a_partial_sweep_says_what_is_left_and_how_long_it_will_take(clubs):
    trained = [clubs.train("clubs", epochs=1, levels=levels) for levels in (10, 5)]
    for recommender, seconds in zip(trained, (100, 140), strict=True):
        recommender.evaluate()
        manifest = recommender.checkpoint.folder / "checkpoint.json"
        write_manifest(manifest, json.loads(manifest.read_bytes()) | {"seconds": seconds})
    said = words(run_page("tune", data="clubs"))
    assert "Still to train: 31 of 33 checkpoints, roughly 62 min" in said
