import pytest

from tests.dashboard.driving import press, run_page, shown
from tests.dashboard.samples import MARKUP


def recipe(**params):
    return run_page("recipe", **{"data": "awkward", "model": "popularity", **params})


def test_the_catalogue_and_a_dish_agree_with_the_tested_lists(stocked):
    popularity = stocked.load("awkward", "popularity")
    data = popularity.data
    judged = data.users["user_id"][data.test.sum(1) > 0].tolist()
    offers = popularity.recommend(judged, as_tested=True)["item_id"].value_counts()
    app = recipe()
    assert f"never offers {data.n_items - len(offers)} of 48 recipes" in shown(app, "pl-answer")[0]
    press(app, "Open ")
    item_id = app.query_params["dish"]
    chosen = data.test[:, [data.item_index(item_id)]].nnz
    assert offers[item_id] == offers.max()
    assert (
        f"to {offers.max()} of {len(judged)} diners, and {chosen or 'nobody'} went"
        in shown(app, "pl-answer")[0]
    )
    assert "dish" not in press(app, "Whole catalogue").query_params


@pytest.mark.parametrize("params", [{"dish": "2"}, {"data": "films", "model": "ease", "dish": "4"}])
def test_a_dish_with_nothing_known_of_it_has_an_answer(stocked, params):
    assert " offers " in shown(recipe(**params), "pl-answer")[0]


def test_names_stay_text_and_a_stale_link_is_said_to_be_one(stocked):
    assert MARKUP in shown(recipe(dish="0"), "pl-answer")[0]
    assert "never offers" in shown(press(recipe(dish="gone"), "Show the whole catalogue"))
