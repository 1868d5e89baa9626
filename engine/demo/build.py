"""Builds the demo in assets/: its data set from the cookbook, then its checkpoints and their results."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engine.api.context import DatasetContext
from engine.api.datasets import DEMO
from engine.api.sweep import fill, grid
from engine.api.trained import Trained
from engine.data import photos
from engine.data.build import build_dataset
from engine.data.dataset import Dataset
from engine.demo import nutrients
from engine.demo.cookbook import read_cookbook
from engine.demo.diners import DinerSettings, simulate
from engine.illustration import illustrate
from engine.models.registry import MODELS
from engine.paths import ASSETS
from engine.progress import Report
from engine.store import datasets
from engine.store.files import remove
from engine.store.spec import Spec

COOKBOOK = ASSETS / "cookbook"
FOLDER = ASSETS / DEMO
TRUTH = ASSETS / "truth.parquet"
COMPONENTS = 128
PICTURE_WIDTH = 384
# These would take the demo past 40 MB. Compare offers to train them.
LEFT_OUT = ("ngcf", "selfcf", "dmf", "svae", "recvae", "jova")
NOTE = "The cookbook is model-written, its pictures are illustrations, and the diners are simulated."


def build_data(report: Report) -> None:
    cookbook = read_cookbook(COOKBOOK)
    simulation = simulate(cookbook, DinerSettings())
    recipes = cookbook.drop(columns="kind").join(nutrients.nutrients(COOKBOOK), on="recipe_id")
    keyed = [table.rename(columns={"recipe_id": "item_id"}) for table in (simulation.interactions, recipes)]
    data, _ = build_dataset(keyed[0], keyed[1], simulation.users)
    dishes = cookbook.set_index("recipe_id").loc[data.items["item_id"]]
    with TemporaryDirectory() as scratch:
        pictures = {item: Path(scratch, f"{item}.jpg") for item in range(data.n_items)}
        for path, dish in zip(pictures.values(), dishes.itertuples(), strict=True):
            path.write_bytes(
                photos.thumbnail(illustrate(dish.name, dish.ingredients, dish.kind), PICTURE_WIDTH)
            )
        features = _principal_components(photos.features(list(pictures.values()), report=report))
        items = data.items.assign(picture="illustration", has_features=True)
        remove(FOLDER)
        data = replace(data, items=items, image_features=features)
        datasets.store(FOLDER, data, [NOTE, nutrients.NOTE], pictures, replace=False, simulated=True)
    simulation.truth.to_parquet(TRUTH, index=False)
    _tidy()


def shipped(data: Dataset) -> list[Spec]:
    """The models that fit, both papers' presets, and what the Tune and Compare pages read."""
    papers = ("schgn", "bcpmlp")
    specs = [Spec.of(data, model) for model in MODELS if model not in LEFT_OUT] + [
        Spec.of(data, model, preset="paper") for model in papers
    ]
    return list(dict.fromkeys(specs + [spec for model in papers for spec in grid(data, model)]))


def build_checkpoint(context: DatasetContext, spec: Spec, report: Report) -> Trained:
    """With all that the pages read of it, so that they need not load torch. The grid's corners get less."""
    if len(spec.changes) > 1:
        recommender = context.train(spec, report=report)
        recommender.audit(report=report).fix()
        return recommender
    [recommender] = fill(context, [spec], report=report)
    recommender.audit().to_json()
    return recommender


def build_checkpoints(report: Report) -> None:
    """Train what is missing, at half size, and drop what is no longer shipped."""
    context, kept = DatasetContext([FOLDER], half_precision=True), set()
    for spec in shipped(context.data):
        recommender = build_checkpoint(context, spec, report)
        kept |= {recommender.checkpoint.folder, *recommender.results.folders}
    for path in {*FOLDER.glob("checkpoints/*/[!.]*"), *FOLDER.glob("results/*/[!.]*")} - kept:
        remove(path)
    _tidy()


def _principal_components(features: np.ndarray) -> np.ndarray:
    left, sizes, _ = np.linalg.svd(features - features.mean(0, dtype=np.float64), full_matrices=False)
    return (left * sizes)[:, :COMPONENTS].astype(np.float16)


def _tidy() -> None:
    """Drop locks, and the sweeps over the fusion α, which weigh 12 MB each and take seconds to make."""
    for path in [*FOLDER.rglob(".*.lock"), *FOLDER.rglob("fusion-*")]:
        remove(path)
