import numpy as np
import pytest

from engine.data.dataset import row_of
from tests.dashboard.driving import press, run_page, shown
from tests.dashboard.samples import NO_HISTORY, SEEN_ALL

QUESTIONS = ["history", "new", "recipe", "limits"]


def what_if(**params):
    return run_page("what_if", **{"data": "awkward", "diner": "5", **params})


def names(data, items):
    return list(data.items["name"].iloc[items])


def test_removing_a_recipe_rescores_the_history_and_can_be_undone(stocked):
    model = stocked.load("awkward", epochs=2)
    own, app = row_of(model.data.liked, 5), what_if()
    before = shown(app, "pl-name")[-10:]
    lists = {item: model.ranking(5, own[own != item]).top(11) for item in own}
    without = {item: names(model.data, top[top != item][:10]) for item, top in lists.items()}
    item = next(item for item in own if without[item] != before)
    press(app, f"Remove or restore {names(model.data, [item])[0]}")
    assert shown(app, "pl-name")[-20:] == before + without[item]
    assert shown(press(app, "Start again"), "pl-name")[-10:] == before


def test_a_new_diner_gets_a_list_with_reasons(stocked):
    schgn = stocked.load("awkward", epochs=2)
    first = schgn.ranking(None, np.array([5, 9])).top(1)
    app = what_if(ask="new", likes=["5", "9"])
    assert shown(app, "pl-answer") == [f"If you like Dish 5 and Dish 9, try {names(schgn.data, first)[0]}."]
    assert "Your average dish" in shown(app)


@pytest.mark.parametrize("ask", ["history", "recipe", "limits"])
def test_before_any_edit_there_is_one_list(stocked, ask):
    app = what_if(ask=ask)
    assert shown(app, "pl-rank") == [str(rank) for rank in range(1, 11)] and "After" not in shown(app)


def test_a_new_diner_picks_among_other_dishes_than_their_list_and_can_take_one_back(stocked):
    app = what_if(ask="new", model="ease")
    assert len(set(shown(app, "pl-name"))) == len(shown(app, "pl-name")) == 25
    listed = shown(app, "pl-name")[-1]
    app.text_input("find-likes").input(listed).run()
    assert shown(press(app, f"Like {listed}"), "pl-answer")[0].startswith(f"If you like {listed}, ")
    assert shown(press(app, listed), "pl-answer")[0].startswith("Pick a few")


def test_data_without_recipes_are_offered_only_what_they_can_answer(stocked):
    app = what_if(data="films", diner="7", ask="recipe")
    assert len(app.segmented_control("url-ask").options) == 2
    assert "no ingredients or calories" in shown(app) and "had chosen differently" in shown(app)


def test_an_average_that_did_not_move_is_not_reported(stocked):
    assert "averaged" not in shown(what_if(ask="limits", model="ease", menu=list(map(str, range(48)))))
    assert "averaged" in shown(what_if(ask="limits", model="ease", cap="300"))


def test_a_recipe_edit_reports_the_new_score(stocked):
    from engine.analysis.whatif import edit_recipe

    view = stocked.load("awkward", epochs=2).ranking(5)
    app = what_if(ask="recipe", recipe="4")
    app.slider("url-kcal").set_value(700).run()
    app.button("chip-close-salt").click().run()
    kept = [name for name in view.ranker.data.items["ingredients"][4] if name != "salt"]
    after = edit_recipe(view, 4, 700, kept).after
    assert shown(app, "pl-answer")[0].startswith("Dish 4, at 700 kcal and without salt")
    assert shown(app, "pl-detail") == [f"Its score goes from {view.scores[4]:.3f} to {after.scores[4]:.3f}."]


def test_a_checkpoint_that_cannot_answer_says_so_and_offers_one_that_can(stocked):
    paper = stocked.spec("awkward", preset="paper", epochs=1).key
    for params in ({"model": paper}, {"model": "ease", "ask": "recipe"}):
        app = what_if(**params)
        assert "cannot" in app.warning[0].value
        assert shown(press(app, "Use SCHGN tuned"), "pl-answer")


@pytest.mark.parametrize("params", [{"add": "nothing"}, {"ask": "recipe", "put": "nothing"}])
def test_a_bad_edit_in_a_link_gets_a_message(stocked, params):
    app = what_if(**params)
    assert app.warning and not shown(app, "pl-name")
    assert not press(app, "Start again").warning


@pytest.mark.parametrize("ask", QUESTIONS)
@pytest.mark.parametrize(
    "params", [{"data": "films", "diner": "7"}, {"diner": NO_HISTORY}, {"diner": SEEN_ALL}]
)
def test_every_question_has_an_answer_or_a_reason(stocked, ask, params):
    app = what_if(ask=ask, **params)
    assert shown(app, "pl-answer") or app.warning


def test_taking_out_a_half_keeps_what_was_already_taken_out(stocked):
    data = stocked.dataset("awkward")
    own = row_of(data.liked, 5)
    lightest = str(own[data.calories[own].argmin()])
    dropped = press(what_if(model="ease", drop=lightest), "The heartier half").query_params["drop"]
    assert lightest in dropped and len(dropped) == 1 + len(own) // 2


def test_starting_again_keeps_the_dish(stocked):
    app = press(what_if(ask="recipe", recipe="4", kcal="300"), "Start again")
    assert app.query_params["recipe"] == "4" and "kcal" not in app.query_params
