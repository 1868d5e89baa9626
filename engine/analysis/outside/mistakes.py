"""The two usual mistakes in outside lists. Each shows as a number of hits that no honest model reaches."""

import numpy as np
from scipy.sparse import csr_array

from engine.analysis.outside.lists import OutsideLists
from engine.data.dataset import Dataset
from engine.evaluation.intervals import paired
from engine.evaluation.lists import listed_in
from engine.evaluation.metrics import KEPT_ITEMS, USUAL_K, list_metric
from engine.evaluation.result import Protocol

WARNING = "Warning:"
SAMPLE = Protocol(max_users=4000)
REFERENCE_ITEMS = 1500
REFERENCE_L2 = (30.0, 300.0, 3000.0)
SUSPECT_LEAD = 1.3  # Times the reference, which leaves room for a model that is honestly better.
FEWEST_USERS = 30
FEWEST_EXPECTED, SUSPECT_SHARE = 8, 0.1


def mistakes(lists: OutsideLists, data: Dataset) -> list[str]:
    """A warning that names the cause, for each mistake that the lists show."""
    users = SAMPLE.users(data)
    users = users[np.diff(lists.starts)[users] > 0]
    if len(users) < FEWEST_USERS:
        return []
    tested = lists.of(data, users, KEPT_ITEMS, as_tested=True).items
    return [*_left_out(tested, data.test[users]), *_leaked(tested, users, data)]


def _left_out(lists: np.ndarray, held_out: csr_array) -> list[str]:
    """Against the hits that these lists would score if they were dealt to the users at random."""
    shares = np.append(held_out.sum(0) / held_out.nnz, 0)
    expected = float(-np.expm1(-shares[lists] * np.diff(held_out.indptr)[:, None]).sum())
    hits = int(listed_in(lists, held_out).sum())
    if expected < FEWEST_EXPECTED or hits > SUSPECT_SHARE * expected:
        return []
    return [
        f"{WARNING} these lists seem to leave out the test rows because the diner already has them. "
        f"They hold {hits:,} where chance alone would give about {expected:,.0f}, so every accuracy figure "
        "is too low. Make them again, filtering out only train and valid rows."
    ]


def _leaked(lists: np.ndarray, users: np.ndarray, data: Dataset) -> list[str]:
    """Against references with every honest advantage, on the most chosen items, where they are strongest."""
    items = np.argsort(-data.known.sum(0), kind="stable")[:REFERENCE_ITEMS]
    held_out, name = data.test[users][:, items], f"ndcg@{USUAL_K}"
    column = np.full(data.n_items + 1, -1)
    column[items] = np.arange(len(items))
    theirs = list_metric(name, column[lists], held_out)
    seen = data.seen[users][:, items].toarray() > 0
    references = [
        list_metric(name, np.argsort(np.where(seen, np.inf, -scores))[:, :USUAL_K], held_out)
        for scores in _reference_scores(data, users, items)
    ]
    best = max(references, key=np.nansum)
    if np.isfinite(theirs).sum() < FEWEST_USERS or not paired(theirs - SUSPECT_LEAD * best).low > 0:
        return []
    return [
        f"{WARNING} these lists seem to come from a model that was trained on the test rows. They score "
        f"NDCG@{USUAL_K} {np.nanmean(theirs):.3f} where a strong model that has not seen those rows scores "
        f"{np.nanmean(best):.3f}, so every accuracy figure is too high. Train on the train rows of "
        "`palate export --rows`, or import the data with --test-from a date after that training."
    ]


def _reference_scores(data: Dataset, users: np.ndarray, items: np.ndarray) -> list[np.ndarray]:
    """EASE on train and valid rows, and popularity in the test rows themselves, which knows every trend."""
    past = (data.train + data.valid)[:, items]
    gram = (past.T @ past).toarray()
    scores = [data.test.sum(0)[None, items]]
    for l2 in REFERENCE_L2:
        inverse = np.linalg.inv(gram + l2 * np.eye(len(items), dtype=gram.dtype))
        scores.append(past[users] @ (inverse / -inverse.diagonal()))
    return scores
