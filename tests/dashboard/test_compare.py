import json
from urllib.parse import parse_qsl

import numpy as np
import pytest

from dashboard.compare.charts import _spaced
from dashboard.compare.details import TABS
from dashboard.compare.scoreboard import Scoreboard
from engine.evaluation import result
from engine.store.files import write_manifest
from tests.dashboard.driving import run_page, shown
from tests.factories import planted


@pytest.fixture
def clubs(workspace):
    workspace.add("clubs", planted())
    for model, settings in {"ease": {"l2": 5}, "popularity": {}, "schgn": {"epochs": 1}}.items():
        workspace.train("clubs", model, **settings).evaluate()
    return workspace


def test_every_tab_draws_even_for_a_metric_without_a_value_per_diner(clubs):
    for look in TABS:
        app = run_page("compare", data="clubs", look=look, metric="Catalogue used")
        assert not app.warning
        assert app.tabs[list(TABS).index(look)].children


def test_the_ranking_of_new_dishes_is_offered_where_test_rows_hold_any(clubs):
    assert "Ranking of new dishes" not in run_page("compare", data="clubs").selectbox("url-metric").options
    best = clubs.compare("demo", metric="new_ndcg@10")["leaderboard"].iloc[0]
    for look in ("List length", "Disagreements"):
        app = run_page("compare", metric="new_ndcg@10", protocol="sampled", look=look)
        (answer,) = shown(app, "pl-answer")
        assert answer.startswith(best["model"]) and f"ranking of new dishes {best['mean']:.3f}" in answer
        assert "cannot be broken down" in app.caption[-1].value and not app.warning


def test_the_answer_names_the_best_and_a_stale_reference_is_reported(clubs):
    best = clubs.compare("clubs")["leaderboard"].iloc[0]
    app = run_page("compare", data="clubs", versus="gone")
    answer = next(
        element.proto.body for element in app.get("html") if '<p class="pl-answer"' in element.proto.body
    )
    assert f">{best['model']} " in answer
    assert f"{best['mean']:.3f}" in answer
    assert "not among the models compared" in app.warning[0].value


def test_times_from_a_cpu_and_a_gpu_never_share_a_chart(clubs):
    def charts():
        return len(
            run_page("compare", data="clubs", look="Speed")
            .tabs[list(TABS).index("Speed")]
            .get("vega_lite_chart")
        )

    before = charts()
    gpu = clubs.train("clubs", "ncf", epochs=1)
    gpu.evaluate()
    manifest = gpu.checkpoint.folder / "checkpoint.json"
    other = "cpu" if gpu.checkpoint.device == "cuda" else "cuda"
    write_manifest(manifest, json.loads(manifest.read_bytes()) | {"device": other})
    assert (before, charts()) == (2, 3)


def test_on_large_data_measuring_waits_to_be_asked_and_names_its_sample(workspace, monkeypatch):
    monkeypatch.setattr(result, "AFFORDABLE_PAIRS", 1)
    workspace.add("many", planted(n_users=1100, per_user=5))
    workspace.train("many", "popularity")
    app = run_page("compare", data="many")
    assert [button.label for button in app.button] == ["Measure 1 model"]
    assert workspace.jobs.all() == []
    workspace.compare("many")
    assert any("seeded sample of 1,000 of 1,100 diners" in html.proto.body for html in app.run().get("html"))


def test_any_alpha_is_placed_and_its_disagreements_open_the_lists_that_were_compared(clubs):
    own = clubs.train("clubs", "bcpmlp", epochs=2, source_epochs=1, pmlp_epochs=1, l2=1)
    fused = own.fused_at(0.333)
    for recommender in (own, fused):
        recommender.evaluate()
    choices = {"model": own.key, "alpha": "0.333", "versus": own.key, "rival": f"{own.key}@0.333"}
    app = run_page("compare", data="clubs", look="Disagreements", metric="cer", **choices)
    assert not app.warning and f"{own.label}, the selected" not in shown(app)
    link = dict(parse_qsl(app.tabs[3].get("page_link")[0].proto.query_string))
    assert {link.get("alpha"), link.get("versus_alpha")} == {None, "0.333"}
    names = shown(run_page("diner", **link), "pl-name")
    for recommender in (own, fused):
        listed = "Dish " + recommender.recommend(link["diner"], as_tested=True)["item_id"]
        assert list(listed) in (names[-20:-10], names[-10:])


def test_a_points_label_leaves_its_height_only_when_crowded():
    assert _spaced(np.array([0.0, 9, 17.9, 18])) == pytest.approx([0, 9, 17, 18])
    assert _spaced(np.array([0.0, 0.1, 18])) == pytest.approx([0, 1, 18])


def test_the_models_shown_follow_the_winner_until_they_are_chosen(workspace):
    workspace.add("x", planted())
    for model in ("popularity", "fm", "mfbpr", "ncf", "vbpr", "pup"):
        workspace.train("x", model, **({} if model == "popularity" else {"epochs": 1})).evaluate()
    app = run_page("compare", data="x")
    winner = workspace.train("x", "ease")
    winner.evaluate()
    assert shown(app.run(), "pl-answer")[0].startswith("EASE ")
    assert winner.key in app.multiselect("url-shown").value
    app.multiselect("url-shown").set_value([]).run()
    assert "Choose a model" in app.warning[0].value and not app.tabs[0].get("vega_lite_chart")


def test_the_learning_tab_exports_the_curves_that_it_shows(clubs, monkeypatch):
    tables = {}
    monkeypatch.setattr(Scoreboard, "download", lambda _, name, table: tables.update({name: table}))
    clubs.train("clubs", "bcpmlp", epochs=2, source_epochs=1, pmlp_epochs=1, l2=1).evaluate()
    chosen = clubs.load("clubs", epochs=1)
    run_page("compare", data="clubs", look="Learning", learners=chosen.key)
    curves = tables["learning_curves"]
    assert set(curves["model"]) == {chosen.label} and set(curves["measure"]) == {"NDCG@10"}
