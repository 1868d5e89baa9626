import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from engine.errors import PalateError
from engine.models.config import GradientConfig
from engine.models.registry import entry
from engine.models.sparse import Rows, SparseProduct
from engine.models.trainer import Measure, Stage, Trainer


def climb(trainer, epochs=20, **options):
    """A weight that rises by 1 an epoch, and is best at 3."""
    weight = torch.zeros(1, requires_grad=True)
    schedule = GradientConfig(epochs=epochs, learning_rate=1.0, patience=2)
    measure = Measure("distance", lambda: abs(weight.item() - 3), higher_is_better=False)
    trainer.run(Stage("Climb", [weight], lambda: [()], [lambda: -weight.sum()], schedule, measure, **options))
    return weight.item()


def test_training_stops_early_and_keeps_the_best_epoch():
    reports = []
    trainer = Trainer(lambda scorer: 0.0, reports.append)
    assert climb(trainer) == pytest.approx(3)
    assert [point.valid for point in trainer.curve] == pytest.approx([2, 1, 0, 1, 2], abs=1e-5)
    assert trainer.decisions == {"Climb epochs": 3}
    assert [progress.done for progress in reports] == [0, 1, 2, 3, 4, 5]


def test_training_does_not_stop_before_its_least_epochs():
    trainer = Trainer(lambda scorer: 0.0)
    assert climb(trainer, min_epochs=10) == pytest.approx(3)
    assert len(trainer.curve) == 11


def test_every_thread_of_a_step_flushes_denormals_and_none_of_the_callers():
    def surviving():
        return int((torch.full((200_000,), 1e-30) * 1e-10).view(torch.int32).count_nonzero())

    weight, during = torch.zeros(1, requires_grad=True), []
    losses = [lambda: during.append(surviving()) or weight.sum()]
    torch.set_num_threads(2)
    try:
        for _ in range(2):  # Before the caller's own workers exist, and after.
            Trainer(None).run(Stage("Step", [weight], lambda: [()], losses, GradientConfig(epochs=1), None))
            assert surviving() == 200_000
    finally:
        torch.set_num_threads(1)
    assert during == [0, 0]


def test_the_callers_choice_of_tf32_is_allowed_and_kept():
    matmul = torch.backends.cuda.matmul
    before, matmul.fp32_precision = matmul.fp32_precision, "tf32"
    try:
        assert climb(Trainer(None), epochs=2) == pytest.approx(2)
        assert matmul.fp32_precision == "tf32"
    finally:
        matmul.fp32_precision = before


def test_a_final_fit_follows_earlier_decisions():
    trainer = Trainer(None, decisions={"Climb epochs": 7, "λ": 2.0})
    assert climb(trainer) == pytest.approx(7)
    assert trainer.choose("λ", [1.0, 2.0], None) == 2.0


def test_a_choice_goes_to_the_best_option():
    assert Trainer(lambda scorer: -abs(scorer - 5)).choose("λ", [1.0, 6.0, 9.0], lambda option: option) == 6.0


@pytest.mark.parametrize(("ideal", "chosen"), [(30, 32), (0.3, 0.25), (2.1, 2), (1e9, 4 * 2**6)])
def test_a_choice_at_the_edge_of_its_options_is_followed_outward(ideal, chosen):
    trainer = Trainer(lambda scorer: -abs(scorer - ideal))
    assert trainer.choose("λ", [2.0, 1.0, 4.0], lambda option: option, extend=2) == chosen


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
