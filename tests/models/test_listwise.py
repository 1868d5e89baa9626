import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from engine.models.schgn.config import SchgnConfig
from engine.models.schgn.listwise import Listwise
from engine.models.schgn.model import Schgn
from tests.factories import planted, train


def started(**settings):
    torch.manual_seed(0)
    model = Schgn(data := planted(), SchgnConfig(**settings))
    return model, Listwise(model.network, model.graph, data.train)


def seeded(loss):
    torch.manual_seed(1)
    return float(loss(torch.arange(80)).detach())


def test_the_warm_up_has_the_whole_model_s_loss_while_attention_is_even():
    model, objective = started(agreement=0)
    with torch.no_grad():
        for table in (model.network.items, model.network.attributes):
            table.normal_(std=0.05)
        model.network.attention.h1.weight.zero_()
        even = seeded(objective.warm_up_loss)
        assert seeded(objective.ranking_loss) == pytest.approx(even, abs=1e-4)
        model.network.attention.h2.weight.fill_(1)
    assert seeded(objective.warm_up_loss) == even != pytest.approx(seeded(objective.ranking_loss), abs=1e-3)


@pytest.mark.parametrize(
    ("settings", "stages"),
    [
        ({"epochs": 4, "warm_up": 0.5}, ["Warming up"] * 2 + ["Training"] * 2),
        ({"epochs": 1}, ["Training"]),
        ({"epochs": 2, "preset": "paper"}, ["Training"] * 2),
    ],
)
def test_the_warm_up_is_a_share_of_the_epochs_and_is_never_what_is_kept(settings, stages):
    curve = train(planted(), "schgn", **settings).curve
    assert [point.stage for point in curve] == stages
    assert [point.stage for point in curve if point.valid is not None] == ["Training"]


@pytest.mark.parametrize("without", [["images"], ["images", "calories"]])
def test_leaving_a_component_out_does_not_change_the_weight_of_popularity(without):
    def slope(**settings):
        model, _ = started(**settings)
        for table in (model.network.attributes, model.network.image.weight):
            table.detach().zero_()
        scores = (
            model.requires_grad_(False)
            .scorer()
            .with_histories(csr_array((1, model.data.n_items)))
            .score_all(torch.arange(1))[0]
        )
        return np.polyfit(np.log1p(model.data.popularity), scores, 1)[0]

    assert slope(without=without) == pytest.approx(slope(), rel=0.02)


def test_smoothing_narrows_the_lead_of_popular_recipes():
    def slope(smoothing):
        model = train(planted(), "schgn", smoothing=smoothing, epochs=8).model
        return np.polyfit(
            np.log1p(model.data.popularity),
            model.scorer().with_histories(csr_array((1, model.data.n_items))).score_all(torch.arange(1))[0],
            1,
        )[0]

    assert slope(5) < 0.5 * slope(0)
