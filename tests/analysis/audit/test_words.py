import numpy as np

from engine.analysis.audit.words import Wording
from engine.data.attributes import attribute_of
from engine.evaluation.intervals import Estimate


def test_an_interval_shows_which_side_of_zero_it_ends_on():
    with_span = Wording(attribute_of("calories", np.ones(1))).with_span
    assert with_span("auc", Estimate(0.003, -0.0001, 0.005), signed=True) == "+0.30% (−0.01% to +0.50%)"
    assert with_span("auc", Estimate(0.003, 0.0001, 0.005), signed=True) == "+0.30% (+0.01% to +0.50%)"
    assert with_span("kcal_gap", Estimate(-0.2, -1200, -0.1)) == "−0.2 (−1,200.0 to −0.1)"
