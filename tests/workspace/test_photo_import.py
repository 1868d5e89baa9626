"""Photos from files to a model, through a small ResNet in a local folder."""

import numpy as np
import pytest
import torch
from PIL import Image

from engine.data import photos
from engine.errors import PalateError
from tests.data.sources import CLEAN, encoded, photo, write

WITH_PHOTOS = {
    **CLEAN,
    "recipes.csv": "recipe_id,image\n1,a.jpg\n2,broken.jpg\n3,b.png\n4,absent.jpg\n",
    "a.jpg": photo("red"),
    "b.png": photo("blue", "PNG"),
    "broken.jpg": b"<html>",
}


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    from transformers import ResNetConfig, ResNetForImageClassification

    torch.manual_seed(0)
    config = ResNetConfig(embedding_size=8, hidden_sizes=[32], depths=[1])
    ResNetForImageClassification(config).save_pretrained(folder := tmp_path_factory.mktemp("weights"))
    return folder


def test_a_broken_photo_is_reported_and_its_recipe_goes_on(workspace, tmp_path, weights):
    stored = workspace.import_data(write(tmp_path / "in", WITH_PHOTOS), "x", weights=weights)
    data = workspace.dataset("x")
    assert data.items["picture"].tolist() == ["photo", "", "photo", ""]
    assert (
        data.items["has_features"].tolist()
        == data.image_features.any(1).tolist()
        == [True, False, True, False]
    )
    expected = photos.features([tmp_path / "in" / "b.png"], str(weights))
    np.testing.assert_allclose(data.image_features[2], expected[0], atol=1e-2)
    assert Image.open(stored.picture(2)).getpixel((5, 5))[2] > 240
    assert sum("broken.jpg" in note or "absent.jpg" in note for note in stored.notes) == 2


def test_without_the_weights_photos_still_show(workspace, tmp_path):
    stored = workspace.import_data(write(tmp_path / "in", WITH_PHOTOS), "x", weights=tmp_path)
    data = workspace.dataset("x")
    assert stored.picture(0).exists() and data.has_recipes
    assert data.image_features.shape == (4, 0) and not data.items["has_features"].any()
    assert any("models will not use them" in note for note in stored.notes)
    with pytest.raises(PalateError, match="no folder"):
        workspace.import_data(tmp_path / "in", "y", weights=tmp_path / "typo")


def test_an_interrupted_import_resumes_and_notices_a_changed_photo(workspace, tmp_path, weights, monkeypatch):
    source, embed, embedded = write(tmp_path / "in", WITH_PHOTOS), photos.embed, []
    monkeypatch.setattr(photos, "BATCH", 1)
    monkeypatch.setattr(photos, "embed", lambda crops, name: embedded.append(crops) or embed(crops, name))

    def interrupt(progress):
        if progress.stage == "Storing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workspace.import_data(source, "x", weights=weights, report=interrupt)
    assert len(embedded) == 2 and "x" not in workspace.names()
    write(source, {"b.png": photo("green", "PNG")})
    resumed = workspace.import_data(source, "x", weights=weights)
    assert len(embedded) == 3 and not (workspace.home / "unfinished" / "x").exists()
    assert resumed.digest == workspace.import_data(source, "whole", weights=weights).digest


def test_schgn_learns_a_taste_that_only_the_images_reveal(workspace, tmp_path, weights):
    """Each user likes one colour. The test items are new to everyone, and differ only in their photos."""
    rng = np.random.default_rng(0)
    colours = np.array([(200, 40, 40), (40, 180, 60), (50, 60, 200), (220, 210, 60)])
    colour_of = np.concatenate([rng.permutation(np.arange(size) % 4) for size in (48, 16)])
    files = {
        "recipes.csv": "recipe_id,name,calories,ingredients,image\n",
        "interactions.csv": "user,item,split\n",
    }
    for item, colour in enumerate(colour_of):
        pixels = (colours[colour] + rng.normal(0, 15, 3) + rng.normal(0, 20, (16, 16, 3))).clip(0, 255)
        files[f"{item}.png"] = encoded(Image.fromarray(pixels.astype(np.uint8)))
        files["recipes.csv"] += f"{item},Dish,300,salt,{item}.png\n"
    for user in range(80):
        liked = np.flatnonzero(colour_of == user % 4)
        known = rng.permutation(liked[liked < 48])
        for split, items in (("train", known[:6]), ("valid", known[6:8]), ("test", liked[liked >= 48])):
            files["interactions.csv"] += "".join(f"{user},{item},{split}\n" for item in items)
    workspace.import_data(write(tmp_path / "in", files), "x", weights=weights)

    def first_new_item_is_liked(**settings):
        lists = (
            workspace.train("x", "schgn", **settings)
            .recommend(k=64, as_tested=True)
            .astype({"user_id": int, "item_id": int})
        )
        first = lists[lists["item_id"] >= 48].groupby("user_id")["item_id"].first()
        return np.mean(colour_of[first] == first.index % 4)

    assert first_new_item_is_liked() > 0.9
    assert first_new_item_is_liked(without=["images"]) < 0.45  # Chance is a quarter.
