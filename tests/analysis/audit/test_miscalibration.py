import numpy as np
import pytest
from scipy.stats import entropy

from engine.analysis.audit import miscalibration as kl


def test_miscalibration_is_stecks_divergence():
    wanted, listed = np.array([6, 3, 1, 0]), np.array([0, 5, 3, 2])
    expected = entropy(wanted / 10, 0.99 * listed / 10 + 0.01 * wanted / 10)
    found = kl.miscalibration(np.stack([wanted, wanted, 0 * wanted]), np.stack([listed, wanted, listed]))
    assert found == pytest.approx([expected, 0, np.nan], nan_ok=True)


@pytest.mark.parametrize("history", [[6, 3, 1, 0], [0, 9, 0, 0]])
def test_chance_against_history_is_what_random_draws_score(history):
    draws = np.random.default_rng(0).multinomial(7, np.divide(history, sum(history)), 20_000)
    simulated = kl.miscalibration(np.array([history]), draws).mean()
    exact = kl.chance_against_history(np.array([history] * 2), np.array([[7, 0, 0, 0], [10, 0, 0, 0]]))
    assert exact[0] == pytest.approx(simulated, abs=0.01)


@pytest.mark.parametrize("held", [1, 4, 40])
def test_a_list_from_the_same_taste_scores_chance_however_few_the_held_out_rows(held):
    rng, taste = np.random.default_rng(0), [0.5, 0.3, 0.15, 0.05, 0]
    held_out, listed = rng.multinomial(held, taste, 20_000), rng.multinomial(10, taste, 20_000)
    chance = kl.chance_against_held_out(held_out, listed).mean()
    assert kl.miscalibration(held_out, listed).mean() == pytest.approx(chance, rel=0.02)
