import re

import numpy as np
import pytest

from dashboard.components.reasons import _rounded
from tests.dashboard.driving import run_page, shown


def figures(app):
    markup = "".join(element.proto.body for element in app.main.get("html"))
    return [float(text.replace("−", "-").replace(",", "")) for text in re.findall("<data>([^<]*)", markup)]


@pytest.mark.parametrize("lists", ["use", "tested"])
@pytest.mark.parametrize("model", ["schgn", "ease"])
def test_the_figures_on_the_page_add_up_to_the_score_of_that_list(stocked, model, lists):
    recommender = stocked.context("awkward").recommender(model)
    first = recommender.recommend("4", 1, as_tested=lists == "tested")["score"][0]
    *parts, score = figures(run_page("diner", data="awkward", model=model, diner="4", lists=lists))
    assert len(parts) > 2 and sum(parts) == pytest.approx(score) == pytest.approx(first, abs=0.006)


def test_rounding_keeps_the_sum():
    assert sorted(_rounded(np.array([0.334, 0.333, 0.333]), 2)) == [0.33, 0.33, 0.34]


def test_all_sixty_ingredients_stand_beside_their_evidence(stocked):
    table = stocked.load("awkward", epochs=2).explain("4", "1").ingredients
    text = " ".join(shown(run_page("diner", data="awkward", diner="4", recipe="1", lists="use")).split())
    assert len(table) == 60
    assert all(
        f"{row.name} {row.attention:.1%} {row.dishes} {row.usual:.0f}" in text for row in table.itertuples()
    )
