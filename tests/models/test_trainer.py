import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from engine.errors import PalateError
from engine.models.config import GradientConfig
from engine.models.registry import entry
from engine.models.sparse import Rows, SparseProduct
from engine.models.trainer import Measure, Stage, Trainer


def climb(trainer, epochs=20):
    """A weight that rises by 1 an epoch, and is best at 3."""
    weight = torch.zeros(1, requires_grad=True)
    schedule = GradientConfig(epochs=epochs, learning_rate=1.0, patience=2)
    measure = Measure("distance", lambda: abs(weight.item() - 3), higher_is_better=False)
    trainer.run(Stage("Climb", [weight], lambda: [()], [lambda: -weight.sum()], schedule, measure))
    return weight.item()


def test_training_stops_early_and_keeps_the_best_epoch():
    reports = []
    trainer = Trainer(lambda scorer: 0.0, reports.append)
    assert climb(trainer) == pytest.approx(3)
    assert [point.valid for point in trainer.curve] == pytest.approx([2, 1, 0, 1, 2], abs=1e-5)
    assert trainer.decisions == {"Climb epochs": 3}
    assert [progress.done for progress in reports] == [0, 1, 2, 3, 4, 5]


def test_a_final_fit_follows_earlier_decisions():
    trainer = Trainer(None, decisions={"Climb epochs": 7, "λ": 2.0})
    assert climb(trainer) == pytest.approx(7)
    assert trainer.choose("λ", [1.0, 2.0], None) == 2.0


def test_a_choice_goes_to_the_best_option():
    assert Trainer(lambda scorer: -abs(scorer - 5)).choose("λ", [1.0, 6.0, 9.0], lambda option: option) == 6.0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"levls": 3}, "no setting 'levls'"),
        ({"levels": 0}, "levels cannot be 0"),
        ({"without": ["salt"]}, "calories"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(PalateError, match=message):
        entry("schgn").config.build("schgn", settings)


def test_absent_columns_are_drawn_uniformly_and_present_ones_never():
    dense = np.array([[1, 0, 1, 0, 0], [0, 0, 0, 0, 0], [1, 1, 1, 1, 0], [0, 1, 1, 1, 1]])
    torch.manual_seed(0)
    for row, present in enumerate(dense):
        drawn = Rows(csr_array(dense)).draw_absent(torch.full((20_000,), row))
        shares = np.bincount(drawn, minlength=5) / len(drawn)
        np.testing.assert_allclose(shares, (1 - present) / (1 - present).sum(), atol=0.015)
        assert not shares[present == 1].any()


def test_a_sparse_product_has_the_dense_gradient():
    dense, table = (torch.rand(4, 6) < 0.5).float(), torch.randn(6, 3, requires_grad=True)
    results = (SparseProduct(csr_array(dense.numpy()))(table), dense @ table)
    torch.testing.assert_close(*(torch.autograd.grad(result.square().sum(), table) for result in results))
