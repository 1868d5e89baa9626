import pytest

from tests.dashboard.driving import press, run_page, shown
from tests.factories import planted


@pytest.mark.parametrize("page", ["home", "diner", "what_if"])
@pytest.mark.parametrize("stale", [{"diner": "nobody"}, {"model": "ease-nobody"}, {"data": "nobody"}])
def test_a_stale_link_gets_a_message_and_no_list(stocked, page, stale):
    app = run_page(page, **{"data": "awkward", **stale})
    assert "nobody" in app.warning[0].value
    assert not shown(app, "pl-name")


def test_a_stale_link_offers_a_way_on(stocked):
    app = press(run_page("diner", data="awkward", diner="nobody"), "Choose another diner")
    assert shown(app, "pl-name") and not app.warning


def test_another_data_set_drops_the_diner_and_model_of_the_last(stocked):
    app = run_page("diner", data="awkward", model="schgn", diner="5", recipe="40")
    app.selectbox("url-data").select("films").run()
    assert not app.warning and "recipe" not in app.query_params
    assert "EASE" in shown(app, "pl-answer")[0]


def test_a_data_set_without_a_checkpoint_is_no_dead_end(workspace):
    workspace.add("new", planted())
    app = press(run_page("diner", data="new"), "Start with the most popular")
    assert "Popularity recommends" in shown(app, "pl-answer")[0]


def test_read_only_offers_no_training(workspace, monkeypatch):
    monkeypatch.setenv("PALATE_READ_ONLY", "1")
    workspace.add("new", planted())
    app = run_page("diner", data="new")
    assert not app.button and app.code[0].value == "palate train new --model schgn"


def test_a_data_set_imported_again_shows_nothing_cached_from_the_old_one(workspace):
    for seed in (0, 1):
        workspace.add("again", planted(seed=seed), replace=True)
        expected = workspace.train("again", "ease").recommend("3")["item_id"]
        assert shown(run_page("diner", data="again", diner="3"), "pl-name")[:10] == list("Dish " + expected)


def test_going_round_many_data_sets_keeps_one_copy_of_each(workspace):
    for name in "abcde":
        workspace.add(name, planted(n_users=8))
    held = [workspace.dataset(name) for name in "abcde"]
    assert workspace.dataset("a") is held[0]


def test_every_model_is_listed_before_the_checkpoints_of_a_sweep(workspace):
    labels = run_page("data").selectbox("url-model").options
    swept = [place for place, label in enumerate(labels) if "levels" in label or "seed" in label]
    assert max(labels.index("EASE"), labels.index("Popularity")) < min(swept)
