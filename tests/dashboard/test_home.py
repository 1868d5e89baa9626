import subprocess
import sys

from tests.dashboard.driving import ROOT, run_page, shown


def test_the_headline_holds_the_measured_figures(stocked):
    text = shown(run_page("home", data="awkward", model="ease"))
    ours, popular = (
        stocked.load("awkward", m).evaluate().estimate("hit@10").mean for m in ("ease", "popularity")
    )
    assert f"{ours:.0%} of diners" in text and f"it is {popular:.0%}" in text


def test_says_so_when_another_model_wins(stocked):
    app = run_page("home", data="awkward", model="popularity")
    assert any("Popularity trails the best other model" in words.value for words in app.markdown)


def test_only_simulated_diners_are_called_so(stocked):
    def says_simulated(name):
        return any("Simulated diners" in words.value for words in run_page("home", data=name).markdown)

    assert says_simulated("demo") and not says_simulated("films")


def test_stored_results_are_shown_without_torch(stocked):
    script = (
        "import sys; from tests.dashboard.driving import run_page;"
        "assert run_page('home', data='awkward', model='ease').metric; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
