import subprocess
import sys

from tests.dashboard.driving import ROOT, run_page, shown


def test_the_headline_holds_the_measured_figures(stocked):
    text = shown(run_page("home", data="awkward", model="ease"))
    ours, popular = (
        stocked.load("awkward", m).evaluate().estimate("hit@10").mean for m in ("ease", "popularity")
    )
    assert f"{ours:.0%} of diners" in text and f"against {popular:.0%}" in text


def test_says_so_when_another_model_wins(stocked):
    app = run_page("home", data="awkward", model="popularity")
    assert any("Popularity trails the best other model" in words.value for words in app.markdown)


def test_only_simulated_diners_are_called_so(stocked):
    def says_simulated(name):
        return any("Simulated diners" in words.value for words in run_page("home", data=name).markdown)

    assert says_simulated("demo") and not says_simulated("films")


def test_stored_results_are_shown_without_torch_which_is_then_imported_ahead(stocked):
    script = """
import sys, threading
from dashboard.components import ahead
from tests.dashboard.driving import run_page
drawn = threading.Event()
ahead._worker.submit(drawn.wait, 60)
try:
    assert run_page('home', data='awkward', model='ease').metric and 'torch' not in sys.modules
finally:
    drawn.set()
ahead._worker.shutdown()
assert 'torch' in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def links(app):
    return [link.proto.label for link in app.get("page_link")]


def test_the_tour_offers_one_way_on(stocked):
    onward = [label for label in links(run_page("diner", data="awkward", tour="2")) if "Next" in label]
    assert onward == ["Next: Ask what if"] * 2
    assert links(run_page("diner", data="awkward", tour="9"))[-1].startswith("Next: Who is offered this")


def test_the_tour_suits_data_that_are_not_food(stocked):
    assert "Try the fix" not in links(run_page("home", data="films"))
    assert "2 /5 Click any item" in " ".join(shown(run_page("diner", data="films", tour="2")).split())
