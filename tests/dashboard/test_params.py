import pytest

from dashboard.state.params import changed, parse
from tests.dashboard.driving import ROOT, press, run_page


def query(**params):
    return {name: [value] for name, value in params.items()}


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ({"model": "a", "box": "1,2,3,4", "group": "selected"}, {"model": "b"}, {"model": "b"}),
        ({"model": "a", "group": "light"}, {"model": "b"}, {"model": "b", "group": "light"}),
        ({"diner": "1", "kcal": "300", "top": "50"}, {"diner": "2"}, {"diner": "2", "top": "50"}),
        ({"data": "a", "alpha": "0.5", "shown": "x", "put": "egg"}, {"data": "b"}, {"data": "b"}),
        ({"recipe": "r", "kcal": "300"}, {"recipe": "r"}, {"recipe": "r", "kcal": "300"}),
    ],
)
def test_a_change_clears_just_what_depended_on_the_old_value(before, change, after):
    assert changed(query(**before), change) == query(**after)


def test_every_value_is_read_back_as_it_was_written():
    values = {"alpha": 0.333, "cap": 500.0, "estimated": False, "drop": ("007", "a&b"), "diner": "NA"}
    state, errors = parse(changed({}, values))
    assert not errors and {name: getattr(state, name) for name in values} == values


@pytest.mark.parametrize("bad", [{"cap": "nan"}, {"alpha": "2"}, {"top": "7"}, {"page": "0"}])
def test_a_bad_value_is_named_and_can_be_cleared(stocked, bad):
    app = run_page("diner", data="films", **bad)
    assert next(iter(bad)) in app.warning[0].value
    assert not press(app, "Use the default").warning


@pytest.mark.parametrize(
    ("call", "home"),
    [("st.query_params", "selection.py"), ("st.download_button(", "downloads.py"), ("bind=", None)],
)
def test_the_url_and_downloads_each_have_one_way_in(call, home):
    users = {path.name for path in (ROOT / "dashboard").rglob("*.py") if call in path.read_text("utf-8")}
    assert users == ({home} if home else set())
