"""The SCHGN paper's own results (its Tables 3 and 4), which hold for the full Allrecipes data alone."""

import math

import pandas as pd

from engine.data.dataset import Dataset

NOTE = (
    "As published in the SCHGN paper, not measured by Palate. Its authors rank each user's test recipes "
    "among 500 sampled ones, so only the sampled protocol is comparable, and only roughly."
)
USERS, ITEMS, ROWS = 68_768, 45_630, 1_093_845
LANDMARK = ("240488", "Pork Loin, Apples, and Sauerkraut")  # Tells Allrecipes from other data of its size.
FIGURES = {
    "SCHGN": (0.7212, 0.0569, 0.0883),
    "SCHGN without self-supervision": (0.6982, 0.0464, 0.0710),
    "SCHGN without calories": (0.6860, 0.0472, 0.0714),
    "HAFR": (0.6435, 0.0455, 0.0674),
    "PUP": (0.6526, 0.0441, 0.0676),
    "FM-VBPR": (0.5840, 0.0372, 0.0580),
    "VBPR": (0.5808, 0.0296, 0.0431),
    "FM": (0.5710, 0.0396, 0.0607),
    "MF-BPR": (0.5622, 0.0376, 0.0567),
    "LDA": (0.5154, 0.0376, 0.0601),
}


def published(data: Dataset) -> pd.DataFrame:
    """Empty unless these are the paper's data, give or take the rows that an import merges."""
    sizes = zip((data.n_users, data.n_items, len(data.rows)), (USERS, ITEMS, ROWS), strict=True)
    theirs = all(math.isclose(*pair, rel_tol=0.01) for pair in sizes) and bool(
        ((data.items["item_id"] == LANDMARK[0]) & (data.items["name"] == LANDMARK[1])).any()
    )
    rows = [(model, "the SCHGN paper", *figures) for model, figures in FIGURES.items() if theirs]
    return pd.DataFrame(rows, columns=["model", "published_in", "auc", "ndcg@10", "recall@10"])
