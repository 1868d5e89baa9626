from dataclasses import replace

import pytest

from dashboard.components import ahead
from engine.data.dataset import RatingScale, Split
from tests.dashboard.driving import cards, press, run_page, shown
from tests.dashboard.samples import NO_HELD_OUT, NO_HISTORY, SEEN_ALL
from tests.factories import planted


@pytest.mark.parametrize("model", ["schgn", "ease"])
def test_shows_the_lists_that_the_command_line_prints(stocked, model):
    recommender = stocked.load("awkward", model, **({"epochs": 2} if model == "schgn" else {}))
    names, data = recommender.data.items["name"], recommender.data
    for_use, tested = (
        recommender.recommend("5", as_tested=way)["item_id"].astype(int) for way in (False, True)
    )
    app = run_page("diner", data="awkward", model=model, diner="5")
    assert shown(app, "pl-name")[:10] == list(names[for_use]) and "Chose it" not in shown(app)
    app.segmented_control("url-lists").set_value("tested").run()
    assert shown(app, "pl-name")[:10] == list(names[tested]) != list(names[for_use])
    hits = int(data.test[[5]][:, tested.to_numpy()].sum())
    assert f"choose {hits or 'none'} of the 10" in shown(app, "pl-answer")[0]


def test_the_next_diners_are_drawn_ahead(stocked, monkeypatch):
    drawn, data = set(), stocked.dataset("awkward")
    monkeypatch.setattr(ahead, "picture", lambda _, item: drawn.add(item))
    app = run_page("diner", data="awkward", model="ease", diner="1")
    ahead._worker.submit(int).result()
    monkeypatch.setattr(ahead, "draw_diners", lambda *_: None)
    names = shown(press(app.run(), "Hearty eater"), "pl-name")[:10]
    assert app.query_params["diner"] != "1" and set(names) <= set(data.items["name"][list(drawn)])


def test_the_second_model_may_be_named_and_an_unknown_one_leaves_the_choice(stocked):
    app = run_page("diner", data="awkward", versus="ease")
    assert app.selectbox("url-versus").value == stocked.spec("awkward", "ease").key
    app = run_page("diner", data="awkward", versus="nothing")
    assert app.selectbox("url-versus").value is None and "no model called" in app.warning[0].value


def test_blank_calories_are_never_zero(stocked):
    app = run_page("diner", data="awkward", diner="4", recipe="2")
    assert shown(app, "pl-facts").count("0 kcal") == 0 and "kcal unknown" in shown(app)


@pytest.mark.parametrize(
    ("diner", "words"),
    [
        (NO_HISTORY, "no history"),
        (NO_HELD_OUT, "no held-out choices"),
        (SEEN_ALL, "already chosen everything"),
    ],
)
def test_unusual_diners_are_described(stocked, diner, words):
    assert words in shown(run_page("diner", data="awkward", diner=diner, lists="tested"))


def test_an_unknown_recipe_explains_no_other(stocked):
    text = shown(run_page("diner", data="awkward", recipe="nothing"))
    assert "no recipe with the id 'nothing'" in text and "Why " not in text


@pytest.mark.parametrize("diner", ["007", "7", "NA"])
def test_an_id_opens_exactly_that_diner(stocked, diner):
    app = run_page("diner", data="films")
    app.text_input("diner-query").input(diner).run()
    assert shown(app, "pl-answer")[0].startswith(f"Diner {diner} ")
    assert "kcal" not in shown(app) and not shown(app, "pl-figure")


def test_the_picker_searches_and_draws_by_lean(stocked):
    app = run_page("diner", data="awkward", model="ease", diner="1")
    app.text_input("diner-query").input("no such thing").run()
    assert "No diner" in app.warning[0].value
    assert "A light eater" in shown(press(app, "Light eater"), "pl-detail")[0]


def test_a_dislike_is_marked_and_never_counts_as_a_like(workspace):
    data = planted()
    own = data.rows.index[(data.rows["user"] == 3) & (data.rows["split"] == Split.TRAIN)]
    data.rows.loc[own[0], "rating"] = 1
    workspace.add("x", replace(data, scale=RatingScale(1, 5, 2.5)))
    workspace.train("x", "ease")
    app = run_page("diner", data="x", diner="3")
    assert shown(app, "pl-badge pl-loss") == ["Disliked"]
    assert "9 recipes liked so far" in shown(app) and "and 1 disliked" in shown(app)
    assert len(cards(run_page("what_if", data="x", diner="3"))) == 9


def test_without_recipes_the_model_that_is_best_on_valid_rows_is_selected(workspace):
    data = planted(photos=False)
    bare = data.items.assign(calories=float("nan"), ingredients=[[]] * data.n_items)
    workspace.add("bare", replace(data, items=bare))
    workspace.train("bare", "mfbpr", epochs=1)
    workspace.train("bare", "popularity")
    assert run_page("diner", data="bare").selectbox("url-model").value != (
        best := workspace.train("bare", "ease").key
    )
    assert run_page("diner", data="bare").selectbox("url-model").value == best


def test_a_search_that_finds_diners_does_not_open_with_a_failure(stocked):
    app = run_page("diner", data="awkward", model="ease")
    app.text_input("diner-query").input("Dish 12").run()
    assert "Diners who match" in shown(app) and "No diner" not in shown(app)
