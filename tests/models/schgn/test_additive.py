"""The tuned network."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from benchmarks import schgn_attention
from engine.data.dataset import Split, row_of
from engine.demo.cookbook import read_cookbook
from engine.demo.diners import DinerSettings
from engine.models.attentive import Variant
from engine.paths import ASSETS
from tests.factories import planted, train
from tests.models.schgn.cases import scrambled, softmax, uneven

DATA = uneven()
VARIANTS = [Variant.of(DATA, item) for item in range(DATA.n_items)]


def test_attention_is_the_softmax_of_counts_against_popularity():
    model = scrambled(DATA)
    holds, rows = DATA.ingredients.toarray(), DATA.rows_in(Split.TRAIN)
    for user in range(3):
        history = row_of(DATA.train, user)
        counted, expected = holds[history].sum(0), len(history) * holds[rows["item"]].mean(0)
        logits = model.config.sharpness * (counted - expected) / np.sqrt(expected + 2)
        for variant, reading in zip(VARIANTS, model.scorer().read(user, VARIANTS), strict=True):
            np.testing.assert_allclose(
                reading.ingredients, softmax(logits[list(variant.ingredients)]), atol=1e-6
            )


def test_the_ingredient_part_is_the_attention_s_mean_of_what_each_would_add_alone():
    scorer = scrambled(DATA).scorer()
    for variant in (VARIANTS[3], VARIANTS[5]):
        singles = [replace(variant, ingredients=(index,)) for index in variant.ingredients]
        whole, *alone = scorer.read(2, [variant, *singles])
        values = [reading.parts["ingredients"] for reading in alone]
        assert whole.parts["ingredients"] == pytest.approx(whole.ingredients @ values, abs=1e-4)


def test_a_reading_has_the_parts_of_the_catalogue_and_they_add_up():
    scorer = scrambled(DATA).scorer()
    parts, readings = scorer.parts(1), scorer.read(1, VARIANTS)
    assert list(parts) == ["popularity", "similar diners", "ingredients", "calories", "picture", "name"]
    for name, part in parts.items():
        np.testing.assert_allclose([reading.parts[name] for reading in readings], part, atol=1e-4)
    np.testing.assert_allclose(sum(parts.values()), scorer.score_all(torch.tensor([1]))[0], atol=1e-4)


@pytest.mark.parametrize(
    ("edit", "moved"), [({"calories": 9e3}, "calories"), ({"ingredients": (7,)}, "ingredients")]
)
def test_an_edit_moves_only_the_part_that_bears_its_name(edit, moved):
    before, after = scrambled(DATA).scorer().read(0, [VARIANTS[0], replace(VARIANTS[0], **edit)])
    assert [name for name, value in before.parts.items() if abs(after.parts[name] - value) > 1e-4] == [moved]


def test_popularity_is_the_same_for_everyone_and_similar_diners_average_zero():
    scorer = scrambled(DATA).scorer()
    parts = [scorer.parts(user) for user in range(DATA.n_users)]
    assert all(torch.equal(theirs["popularity"], parts[0]["popularity"]) for theirs in parts)
    similar = torch.stack([theirs["similar diners"] for theirs in parts])
    assert similar.mean(0).abs().max() < 1e-4 < 0.1 < similar.abs().max()


def test_the_dishes_of_a_history_account_for_what_it_adds_to_similar_diners():
    scorer, item = scrambled(DATA).scorer(), int(DATA.popularity.argmax())
    nobody = scorer.with_histories(csr_array((1, DATA.n_items)))
    added = scorer.parts(4)["similar diners"][item] - nobody.parts(0)["similar diners"][item]
    influences = scorer.influences(4, item)
    assert influences.nonzero()[:, 0].tolist() == row_of(DATA.train, 4).tolist()
    assert float(influences.sum()) == pytest.approx(float(added), abs=1e-4)


def test_recipes_without_train_rows_are_ranked_by_their_content():
    data = planted()
    data = replace(data, rows=data.rows[data.rows["item"] < 40])
    scores = train(data, "schgn", epochs=5).model.scorer().score_all(torch.arange(80))
    assert (scores[:, 40:].argmax(1) % 4 == torch.arange(80) % 4).float().mean() > 0.9  # Chance is 0.25.


def test_attention_finds_planted_ingredients_and_leans():
    settings = DinerSettings(diners=200)
    data, truth = schgn_attention.planted(read_cookbook(ASSETS / "cookbook"), settings)
    found = schgn_attention.measure(train(data, "schgn", epochs=10, alpha_ssl=0).model.scorer(), data, truth)
    assert found.attention >= 0.9 * found.counting > 1.5 * found.chance
    assert found.lean_auc > 0.9
