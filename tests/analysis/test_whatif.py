"""Every what-if is checked against the same weights loaded onto data that were really changed."""

from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.whatif import edit_recipe, suggest_ingredients
from engine.data.dataset import row_of
from engine.errors import PalateError
from engine.evaluation.ranker import Ranker
from tests.factories import planted, train

DATA, USER = planted(), 6


@pytest.fixture(scope="module")
def model():
    return train(DATA, "schgn", epochs=8).model


@pytest.fixture(scope="module")
def ranker(model):
    return Ranker(model.scorer(), DATA)


def view_on(model, data):
    """What the model counted in everyone's train rows stays as it was, like its weights."""
    other = type(model)(data, model.config).restore(model.state_dict())
    other.network.evidence, other.network.log_counts = model.network.evidence, model.network.log_counts
    return Ranker(other.scorer(), data).view(USER)


def with_ingredients(item, names):
    lists = [names if index == item else listed for index, listed in enumerate(DATA.items["ingredients"])]
    return replace(DATA, items=DATA.items.assign(ingredients=lists))


def test_an_edited_history_scores_as_if_it_were_the_real_one(model, ranker):
    dropped, *kept = row_of(DATA.train, USER)
    rows = DATA.rows[~((DATA.rows["user"] == USER) & (DATA.rows["item"] == dropped))]
    edited, real = ranker.view(USER, np.array(kept)), view_on(model, replace(DATA, rows=rows))
    np.testing.assert_allclose(edited.scores, real.scores, atol=1e-5)
    assert edited.top(48).tolist() == real.top(48).tolist()


def test_a_new_diner_gets_dishes_like_their_picks(ranker):
    picks = np.array([1, 5, 9])
    top = ranker.view(None, picks).top(5)
    assert (top % 4 == 1).all() and not np.isin(top, picks).any()


def test_an_edited_recipe_scores_and_ranks_as_if_it_were_the_real_one(model, ranker):
    view, names = ranker.view(USER), ["salt", "club 0 food 1", "club 0 food 2"]
    item = view.top(1)[0]
    edit, real = edit_recipe(view, item, ingredients=names), view_on(model, with_ingredients(item, names))
    assert edit.after.scores[item] == pytest.approx(real.scores[item], abs=1e-5)
    assert edit.after.rank(item) == real.rank(item)
    assert edit.by_level.loc[edit.by_level["current"], "score"].item() == pytest.approx(
        real.scores[item], abs=1e-5
    )
    lightest = edit_recipe(view, item, calories=1.0, ingredients=names).after.scores[item]
    assert lightest == pytest.approx(edit.by_level["score"][0], abs=1e-5) != real.scores[item]


def test_suggestions_are_new_to_the_dish(ranker):
    suggested = suggest_ingredients(ranker.view(USER), ["salt"], count=24)
    assert len(set(suggested)) == 24 and "salt" not in suggested


def test_suggestions_come_from_similar_recipes_first_and_else_from_the_head_alone(ranker):
    view, names = ranker.view(USER), ["club 1 food 0", "club 1 food 1"]
    assert all(name.startswith(("club 1", "salt")) for name in suggest_ingredients(view, names, count=5))
    favourite = int(ranker.scorer.predict_masked([]).argmax())
    assert suggest_ingredients(view, [], count=1) == [DATA.vocabulary[favourite]]


def test_an_edit_with_no_answer_says_why(ranker):
    view = ranker.view(USER)
    with pytest.raises(PalateError, match="no rank"):
        edit_recipe(view, row_of(DATA.valid, USER)[0], calories=100)
    for calories in (-1, np.nan):
        with pytest.raises(PalateError, match="0 or more"):
            edit_recipe(view, view.top(1)[0], calories=calories)


def test_a_checkpoint_that_cannot_answer_says_so():
    def view(name, **settings):
        return Ranker(train(DATA, name, **settings).model.scorer(), DATA).view(USER)

    with pytest.raises(PalateError, match="cannot rescore"):
        edit_recipe(view("ease"), 0, calories=100)
    with pytest.raises(PalateError, match="one vector per diner"):
        view("schgn", preset="paper", epochs=1).ranker.view(None, np.array([1]))
    bare = view("schgn", without=["calories", "ssl"], epochs=1)
    with pytest.raises(PalateError, match="without calories"):
        edit_recipe(bare, bare.top(1)[0], calories=100)
    with pytest.raises(PalateError, match="without self-supervision"):
        suggest_ingredients(bare, ["salt"])
