"""What holds under both presets: settings, self-supervision and memory."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from engine.errors import PalateError
from engine.models.attentive import Variant
from engine.models.registry import entry
from engine.models.schgn.cloze import Cloze
from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.model import Schgn
from engine.store.checkpoints import Spec
from tests.factories import planted, train
from tests.models.schgn.cases import scrambled, uneven

both_presets = pytest.mark.parametrize("preset", ["tuned", "paper"])


@both_presets
def test_a_missing_part_gets_no_attention(preset):
    scorer = scrambled(uneven(), preset=preset).scorer()
    betas = scorer.component_attention(torch.tensor([0]), torch.arange(5)[None])
    absent = [[name for name, beta in betas.items() if beta[0, item] == 0] for item in range(5)]
    assert absent == [[], ["ingredients"], ["calories"], ["image"], ["ingredients", "image", "calories"]]


@both_presets
@pytest.mark.parametrize(("without", "moves"), [([], True), (["calories"], False)])
def test_calories_reach_a_user_through_their_recipes(preset, without, moves):
    """Only the user's own recipes change, and only the others' scores are compared."""
    data = planted()
    own = data.train[[0]].toarray()[0] > 0
    changed = replace(data, items=data.items.assign(calories=data.calories.copy()))
    swap = np.flatnonzero(own)[0], 3
    changed.items.loc[list(swap), "calories"] = data.calories[list(swap[::-1])]
    before, after = (
        scrambled(each, preset=preset, without=without).scorer().score_all(torch.arange(1))[0, 7]
        for each in (data, changed)
    )
    assert bool(abs(before - after) > 1e-4) == moves


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("schgn", {"preset": "paper", "negatives": 100}),
        ("schgn", {"batch_size": 100}),
        ("schgn", {"attention_width": 16}),
        ("hafr", {"sharpness": 2}),
        ("hafr", {"levels": 5, "without": "images"}),
        ("schgn", {"without": "calories", "levels": 5}),
        ("calhafr", {"without": "calories", "binning": "uniform"}),
        ("jova", {"hinge_weight": 0, "margin": 0.3}),
        ("bcpmlp", {"without": ["transfer", "pmlp"], "source": "ncf"}),
        ("schgn", {"without": "ssl", "alpha_ssl": 0.3}),
        ("schgn", {"without": "graph", "held_back": 0.3}),
        ("schgn", {"title_words": False, "word_l2": 1}),
    ],
)
def test_a_setting_without_effect_is_refused(model, settings):
    with pytest.raises(PalateError, match="no effect"):
        entry(model).config.build(model, settings)


def test_levels_go_with_the_calories_and_are_refused_on_data_without_any():
    data = planted()
    bare, five = Spec.of(data, "schgn", without="calories"), Spec.of(data, "schgn", levels=5, level_l2=1)
    assert five.varied(data, without="calories") == bare
    assert SchgnConfig.stored("schgn", bare.settings | {"levels": 5}) == bare.config
    with pytest.raises(PalateError, match="levels has no effect"):
        bare.varied(data, levels=5)
    with pytest.raises(PalateError, match="levels has no effect on a data set without calories"):
        Schgn.check(replace(data, items=data.items.assign(calories=float("nan"))), five.config)


def test_settings_stored_by_the_first_release_open_and_cannot_be_trained_again():
    released = {
        "objective": "listwise",
        "epochs": 80,
        "levels": 5,
        "agreement": 0.3,
        "l2": 7.0,
        "batch_size": 9,
    }
    config = SchgnConfig.stored("schgn", released)
    assert Spec("schgn", config).changes == {"objective": "retired", "levels": 5}
    with pytest.raises(PalateError, match="earlier release"):
        Schgn.check(planted(), config)
    paper = SchgnConfig.stored("schgn", released | {"preset": "paper", "objective": "pairwise", "epochs": 30})
    assert Spec("schgn", paper).changes == {"preset": "paper", "epochs": 30, "levels": 5, "batch_size": 9}


def test_weights_stored_with_unused_calorie_levels_still_load():
    model = scrambled(data := uneven(), objective="retired", without=["calories"])
    weights, count = model.state_dict(), len(data.vocabulary)
    table = weights["network.attributes"]
    weights["network.attributes"] = torch.cat([table[:count], torch.ones(10, 64), table[count:]])
    assert torch.equal(Schgn(data, model.config).restore(weights).network.attributes, table)


class Largest(TorchDispatchMode):
    """The bytes of the largest dense tensor that any operation makes."""

    size = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        if isinstance(result, torch.Tensor) and result.layout == torch.strided:
            self.size = max(self.size, result.untyped_storage().nbytes())
        return result


class OneStep:
    """Stands in for the trainer, whose steps run in another thread, out of sight of `Largest`."""

    def __init__(self):
        self.decisions = {}

    def ranking(self, scorer):
        return None

    def run(self, stage):
        batch = next(iter(stage.batches()))
        sum(loss(*batch) for loss in stage.losses).backward()


@both_presets
def test_memory_follows_the_number_of_ingredients_and_not_the_longest_recipe(preset):
    data = planted(n_users=300, n_items=300)
    lists = [[f"spice {n}" for n in range(1000)], *data.items["ingredients"][1:]]
    data = replace(data, items=data.items.assign(ingredients=lists))
    with Largest() as largest:
        model = Schgn(data, SchgnConfig.build("schgn", {"preset": preset}))
        model.fit(OneStep())
        scorer = model.requires_grad_(False).scorer()
        scorer.score_all(torch.arange(300))
        (reading,) = scorer.read(0, [Variant.of(data, 0)])
    assert len(reading.ingredients) == 1000
    assert largest.size < 20e6  # Padding the catalogue to the longest recipe takes 77 MB, and a batch 262 MB.


def test_without_self_supervision_is_the_weight_zero():
    data = planted()
    spec = Spec.of(data, "schgn", without=["ssl"])
    assert spec == Spec.of(data, "schgn", alpha_ssl=0)
    assert Schgn(data, spec.config).cloze is None


def test_the_encoder_treats_ingredients_as_a_set():
    cloze, embedded = Cloze(8, 20), torch.randn(1, 5, 8)
    masked, filled, order = (
        torch.tensor([[False, True, False, False, False]]),
        torch.ones(1, 5, dtype=bool),
        [3, 1, 4, 0, 2],
    )
    torch.testing.assert_close(
        cloze(embedded, masked, filled)[:, order], cloze(embedded[:, order], masked[:, order], filled)
    )


def test_the_masked_ingredient_head_learns_what_goes_together():
    data = planted()
    fitted = train(data, "schgn", alpha_ssl=1.0, epochs=10, validate_every=10)
    scorer, recovery = fitted.model.scorer(), fitted.decisions
    assert recovery["masked_trials"] == data.ingredients[4::5].nnz
    assert recovery["masked_recall@10"] > recovery["commonest_recall@10"]
    for club in range(4):
        given = data.vocabulary.get_indexer(["salt", f"club {club} food 0", f"club {club} food 1"]).tolist()
        best = next(
            index
            for index in scorer.predict_masked(given).argsort(descending=True).tolist()
            if index not in given
        )
        assert data.vocabulary[best].startswith(f"club {club}")


def test_without_the_graph_each_user_has_their_own_vector():
    scorer = train(planted(), "schgn", without=["graph"], epochs=1).model.scorer()
    assert len(scorer.score_all(torch.arange(80)).unique(dim=0)) == 80
