import pytest

from engine import Workspace
from tests.dashboard.driving import press, run_page, shown
from tests.dashboard.samples import MARKUP


def limits(**params):
    return run_page("what_if", ask="limits", **{"model": "popularity", **params})


def after(app, data):
    return data.items.set_index("name").loc[shown(app, "pl-name")[10:]]


@pytest.mark.parametrize(
    ("word", "gone", "kept"),
    [
        ("nuts", "Baklava", "Coconut"),
        ("meat", "Bolognese", "Fattoush"),
        ("egg", "Carbonara", "Baba Ghanoush"),
    ],
)
def test_a_typed_word_does_what_it_says(stocked, word, gone, kept):
    data = Workspace().dataset("demo")
    menu = data.items[data.items["name"].str.contains(f"{gone}|{kept}")]
    app = limits(menu=menu["item_id"].tolist(), diner=newcomer_to(data, menu.index))
    app.text_input("limit-word").set_value(word).run()
    assert app.query_params["without"] == word and app.text_input("limit-word").value == ""
    names = after(app, data).index
    assert names.str.contains(kept).any() and not names.str.contains(gone).any()


def newcomer_to(data, items):
    return data.users["user_id"][data.known[:, items].sum(1).argmin()]


def test_a_diet_and_a_cap_leave_a_full_list_and_say_why(stocked):
    app = limits(diet="vegan")
    app.number_input("typed-cap-calories").set_value(300).run()
    listed = after(app, Workspace().dataset("demo"))
    assert len(listed) == 10 and (listed["calories"] <= 300).all()
    assert not {"egg", "butter", "chicken", "fish sauce", "honey"} & set(listed["ingredients"].explode())
    assert shown(app, "pl-answer")[0].startswith("Eating vegan and capping calories at 300 kcal")
    assert "vegan has " in " ".join(shown(app).split())


def test_an_unknown_word_shows_no_list_and_can_be_taken_back(stocked):
    app = limits(without="nutz")
    assert "Did you mean" in app.error[0].value and not shown(app, "pl-name")
    assert shown(press(app, "nutz"), "pl-name")


def test_a_cap_on_an_absent_column_is_a_bad_link(stocked):
    assert shown(press(limits(max="zinc=3"), "Remove the caps"), "pl-name")


def test_what_is_left_out_stays_text(stocked):
    others = [str(item) for item in range(1, 48)]
    assert MARKUP in shown(limits(data="awkward", menu=others)).partition("On their list")[2]
