import numpy as np
import pytest

from engine.analysis.outcome import Outcome
from engine.evaluation.protocols import evaluate
from engine.evaluation.ranker import Ranker
from engine.evaluation.result import Protocol
from tests.factories import MatrixScorer, planted

DATA = planted()
SCORER = MatrixScorer(np.random.default_rng(0).integers(8, size=(DATA.n_users, DATA.n_items)))


@pytest.mark.parametrize("user", [0, 41, 79])
def test_a_stored_and_a_scored_outcome_agree_with_the_evaluation(user):
    evaluation = evaluate(SCORER, DATA)
    stored, scored = Outcome.stored(evaluation, user), Outcome.scored(Ranker(SCORER, DATA), user)
    assert stored.items.tolist() == scored.items.tolist()
    assert stored.items[stored.ranks - 1].tolist() == stored.held_out.tolist()
    assert stored.candidates == len(stored.items)
    for name in ("ndcg@10", "recall@20", "cer"):
        assert scored.metric(name) == pytest.approx(evaluation.per_user(name)[user])


def test_a_sample_holds_no_outcome_for_those_outside_it():
    evaluation = evaluate(SCORER, DATA, Protocol(max_users=5))
    assert [user for user in range(DATA.n_users) if Outcome.stored(evaluation, user)] == list(
        evaluation.users
    )
