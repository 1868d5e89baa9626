import numpy as np
import pytest
from scipy import stats

from engine.analysis.audit.gaps import corrected_mean, group_gaps


def test_a_plain_gap_has_welchs_interval_and_widens_with_comparisons():
    rng, member = np.random.default_rng(0), np.arange(2000) < 500
    values = rng.normal(member * 0.3, 1 + member)
    welch = stats.ttest_ind(values[member], values[~member], equal_var=False)
    for comparisons in (1, 20):
        (gap,) = group_gaps(values, member[:, None], comparisons)
        assert (gap.low, gap.high) == pytest.approx(
            welch.confidence_interval(1 - 0.05 / comparisons), abs=1e-3
        )


def test_history_length_does_not_pass_for_bias_nor_hide_one():
    rng = np.random.default_rng(0)
    lengths = rng.lognormal(3, 0.8, 4000).round()
    member = (rng.random(4000) < lengths / (lengths + 20))[:, None]
    values = np.sqrt(lengths) + rng.normal(size=4000)
    assert group_gaps(values, member, 1)[0].low > 0.5
    assert not group_gaps(values, member, 1, lengths)[0].excludes_zero
    (planted,) = group_gaps(values - 0.4 * member[:, 0], member, 1, lengths)
    assert planted.low < -0.4 < planted.high < 0


def test_small_groups_with_rare_hits_are_not_accused_more_than_one_time_in_twenty():
    rng = np.random.default_rng(0)
    values = (rng.random(3000) < 0.04) * rng.random(3000)
    members = rng.permuted(np.tile(np.arange(3000) < 30, (600, 1)), axis=1).T
    assert np.mean([gap.excludes_zero for gap in group_gaps(values, members, 1)]) <= 0.05


def test_what_cannot_be_compared_is_unknown():
    values, lengths = np.random.default_rng(0).normal(size=200), np.repeat([5, 50], 100)
    assert np.isnan(group_gaps(values, (np.arange(200) < 29)[:, None], 1)[0].mean)
    assert np.isnan(group_gaps(values, (lengths == 5)[:, None], 1, lengths)[0].mean)
    assert np.isnan(corrected_mean(values[:29], 1).mean)


def test_equal_values_are_no_gap():
    (gap,) = group_gaps(np.full(200, 0.1), (np.arange(200) % 3 == 0)[:, None], 1, np.arange(200))
    assert not gap.excludes_zero
