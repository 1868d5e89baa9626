import pytest

from tests.dashboard.driving import press, run_page, shown
from tests.dashboard.samples import NO_HELD_OUT, NO_HISTORY, SEEN_ALL


@pytest.mark.parametrize("model", ["schgn", "ease"])
def test_shows_the_list_that_the_command_line_prints(stocked, model):
    recommender = stocked.load("awkward", model, **({"epochs": 2} if model == "schgn" else {}))
    items = recommender.recommend("5")["item_id"].astype(int)
    app = run_page("diner", data="awkward", model=model, diner="5")
    assert shown(app, "pl-name")[:10] == list(recommender.data.items["name"][items])
    hits = int(recommender.data.test[[5]][:, items.to_numpy()].sum())
    assert f"choose {hits or 'none'} of the 10" in shown(app, "pl-answer")[0]


def test_shows_the_attention_of_all_sixty_ingredients(stocked):
    table = stocked.load("awkward", epochs=2).explain("4", "1").ingredients
    text = " ".join(shown(run_page("diner", data="awkward", diner="4", recipe="1")).split())
    assert len(table) == 60 and "often raises the score" in text
    assert all(f"{row.name} {row.attention:.1%}" in text for row in table.itertuples())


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
    assert words in shown(run_page("diner", data="awkward", diner=diner))


def test_an_unknown_recipe_explains_no_other(stocked):
    text = shown(run_page("diner", data="awkward", recipe="nothing"))
    assert "no recipe with the id 'nothing'" in text and "Why " not in text


@pytest.mark.parametrize("diner", ["007", "7", "NA"])
def test_an_id_opens_exactly_that_diner(stocked, diner):
    app = run_page("diner", data="films")
    app.text_input("diner-query").input(diner).run()
    assert shown(app, "pl-answer")[0].startswith(f"Diner {diner} ")
    assert "has no calories" in shown(app) and not shown(app, "pl-figure")


def test_the_picker_searches_and_draws_by_lean(stocked):
    app = run_page("diner", data="awkward", model="ease", diner="1")
    app.text_input("diner-query").input("no such thing").run()
    assert "No diner" in app.warning[0].value
    assert "A light eater" in shown(press(app, "Light eater"), "pl-detail")[0]
