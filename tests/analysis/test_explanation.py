"""Reasons add up, for every model, and each piece of evidence is what counting by hand gives."""

import json
from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.evidence.counts import among_neighbours, chosen_together, ingredient_counts
from engine.analysis.evidence.words import Evidence, share_of_history
from engine.analysis.explanation import component_attention, explain
from engine.analysis.whatif import edit_recipe
from engine.data.dataset import RatingScale, Split, row_of
from engine.evaluation.ranker import Ranker
from tests.factories import MatrixScorer, dataset, planted, train

DATA, USER = planted(n_users=160), 6
QUICK = {"source_epochs": 1, "pmlp_epochs": 1, "epochs": 2, "alpha": 0.5}


@pytest.fixture(scope="module")
def schgn():
    return Ranker(train(DATA, "schgn", epochs=8).model.scorer(), DATA)


@pytest.fixture(scope="module")
def ease():
    return Ranker(train(DATA, "ease", l2=20).model.scorer(), DATA)


def values(found):
    return dict(zip(found.contributions["name"], found.contributions["value"], strict=True))


def assert_adds_up(found, ranking, item):
    assert found.baseline + sum(values(found).values()) == pytest.approx(found.score, abs=1e-12)
    assert found.score == ranking.scores[item]
    assert found.baseline == pytest.approx(ranking.scores.mean(), abs=1e-4)


@pytest.mark.parametrize(
    ("model", "settings", "parts"),
    [
        ("popularity", {}, {"popularity"}),
        ("ease", {"l2": 20}, {"popularity", "similar diners"}),
        ("bcpmlp", QUICK, {"popularity", "similar diners", "rating"}),
        ("fm", {"epochs": 1}, {"popularity", "similar diners", "ingredients"}),
        (
            "schgn",
            {"epochs": 1},
            {"popularity", "similar diners", "ingredients", "calories", "picture", "name"},
        ),
        ("schgn", {"epochs": 1, "preset": "paper"}, {"model", "ingredients", "calories", "picture"}),
    ],
)
def test_contributions_lead_from_the_average_dish_to_the_score(model, settings, parts):
    ranking = Ranker(train(DATA, model, **settings).model.scorer(), DATA).view(USER)
    for item in (ranking.top(1)[0], ranking.top(48)[-1], ranking.history[0]):
        found = explain(ranking, item)
        assert_adds_up(found, ranking, item)
        assert set(values(found)) == parts and found.rank == ranking.rank(item)
        json.dumps(found.to_json(), allow_nan=False)


def test_a_new_diner_is_explained_by_their_picks(schgn):
    ranking = schgn.view(None, np.array([1, 5, 9]))
    found = explain(ranking, item := ranking.top(1)[0])
    assert_adds_up(found, ranking, item)
    assert found.history == 3 and found.ingredients.set_index("name")["dishes"]["salt"] == 3
    assert "their" not in " ".join(found.contributions["evidence"]).lower()


def test_a_change_of_calories_moves_that_part_alone(schgn):
    ranking = schgn.view(USER)
    before = explain(ranking, item := ranking.top(1)[0])
    after = edit_recipe(ranking, item, calories=1).explanation
    moved = {name for name, value in values(after).items() if abs(value - values(before)[name]) > 1e-4}
    assert moved == {"calories"} and after.baseline == pytest.approx(before.baseline, abs=1e-4)
    assert after.contributions.set_index("name")["evidence"]["calories"].startswith("1 kcal.")


def test_an_adjustment_is_one_more_contribution(ease):
    ranking = ease.view(USER)
    found = explain(ranking, ranking.top(3)[2])
    adjusted = found.adjusted("calibration", 9.0, 1)
    assert adjusted.baseline + sum(values(adjusted).values()) == pytest.approx(found.score + 9)
    assert (adjusted.score, adjusted.rank) == (found.score + 9, 1)
    assert adjusted.summary == "Lifted by the calibration."


def test_the_summary_names_what_counts_and_nothing_that_counts_for_little():
    class Parts(MatrixScorer):
        def parts(self, user):
            return dict(zip(("picture", "calories", "popularity"), self.scores[:3], strict=True))

        def score_all(self, users):
            return self.scores[:3].sum(0, keepdim=True)

    first = np.arange(48) == 0
    found = explain(Ranker(Parts(np.outer([0.1, -2, 5], first)), DATA).view(USER), 0)
    assert found.summary == "Lifted by its popularity. Held back by its calories."
    assert found.contributions["name"][found.little].tolist() == ["picture"]


def test_a_dish_that_all_its_diners_disliked_is_not_said_to_be_unchosen():
    rows = DATA.rows.assign(rating=np.where(DATA.rows["item"] == 0, 1.0, 5.0))
    data = replace(DATA, rows=rows, scale=RatingScale(1, 5, 2.5))
    found = explain(Ranker(train(data, "popularity").model.scorer(), data).view(USER), 0)
    assert found.contributions["evidence"][0].startswith("Liked by nobody")


def test_a_diner_without_a_history_is_explained_by_popularity_alone(schgn):
    data = replace(DATA, rows=DATA.rows[(DATA.rows["user"] != USER) | (DATA.rows["split"] == Split.TEST)])
    ranker = Ranker(schgn.scorer.with_histories(data.train), data)
    found = explain(ranker.view(USER), 0)
    assert_adds_up(found, ranker.view(USER), 0)
    assert found.is_fallback and found.components is None and list(values(found)) == ["popularity"]
    assert f"Chosen by {data.popularity[0]} of 160 diners" in found.contributions["evidence"][0]
    means = component_attention(ranker, np.array([USER, 0]), np.array([[1, 2], [3, -1]]))
    assert means.iloc[0].isna().all() and means.iloc[1].sum() == pytest.approx(1)


def test_past_dishes_explain_a_dish_of_their_own_club_and_no_other(ease):
    ranking = ease.view(USER)
    found = explain(ranking, item := ranking.top(1)[0])
    assert len(found.similar) and set(found.similar["item"]) <= set(ranking.history)
    others = DATA.train.toarray()[np.arange(160) != USER]
    for row in found.similar.itertuples():
        assert (row.choosers, row.both) == (others[:, row.item].sum(), others[:, row.item] @ others[:, item])
    assert explain(ranking, (USER + 1) % 4).similar.empty


def test_similar_diners_are_counted_and_a_contradiction_is_owned_up_to():
    history, own, foreign = row_of(DATA.train, USER), row_of(DATA.test, USER)[0], (USER + 1) % 4
    (diners, choosers, usual), other = (
        among_neighbours(DATA, USER, history, item) for item in (own, foreign)
    )
    assert diners == 16 and choosers > usual and other[1] == 0
    assert usual == pytest.approx(16 * DATA.popularity[own] / 159)
    evidence = Evidence(DATA, USER, history, foreign, np.nan, None)
    assert evidence.of("similar diners", -1).startswith("Of the 16 diners most like them, none chose it")
    assert evidence.of("similar diners", 1).startswith("Only the model's guess")


def test_a_dish_on_which_the_model_did_not_lean_is_no_reason(ease, monkeypatch):
    ranking = ease.view(USER)
    first = explain(ranking, item := ranking.top(1)[0]).similar["item"][0]
    influences = ease.scorer.influences(USER, item)
    influences[first] = -1
    monkeypatch.setattr(ease.scorer, "influences", lambda *_: influences)
    assert first not in explain(ranking, item).similar["item"].tolist()


def test_random_choices_rarely_give_a_reason_even_where_some_diners_are_busy():
    rng = np.random.default_rng(0)
    rows = [(u, i, "train") for u in range(1000) for i in rng.choice(100, 40 if u % 5 == 0 else 4, False)]
    recipes = [
        {"item_id": str(i), "ingredients": list(rng.choice(list("abcdefghijkl"), 4, False))}
        for i in range(100)
    ]
    data = dataset(rows, recipes)
    cases = [(user, row_of(data.train, user), user % 100) for user in range(200)]
    assert np.mean([len(chosen_together(data, *case)) > 0 for case in cases]) < 0.05
    counted = (ingredient_counts(data, history, row_of(data.ingredients, item)) for _, history, item in cases)
    assert np.mean([table["favourite"].any() for table in counted]) < 0.1


def test_an_ingredient_is_counted_in_the_history_and_in_everyones():
    history, holds = row_of(DATA.train, USER), DATA.ingredients.toarray()
    table = ingredient_counts(DATA, history, np.arange(len(DATA.vocabulary)))
    assert table["dishes"].tolist() == holds[history].sum(0).tolist()
    np.testing.assert_allclose(table["usual"], len(history) * holds[DATA.train.indices].mean(0), rtol=1e-5)
    assert not table.set_index("name")["favourite"]["salt"]
    assert share_of_history(7, 2.2, 20, "their") == "in 7 of their 20 dishes; most diners, 2"
