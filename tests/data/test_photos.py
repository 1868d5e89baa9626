import io

import numpy as np
import pytest
from PIL import Image

from engine.data import limits, photos
from tests.data.sources import encoded, photo

RED = Image.new("RGB", (40, 30), (255, 0, 0))


@pytest.mark.parametrize(
    ("content", "colour"),
    [
        *((encoded(RED, kind), (255, 0, 0)) for kind in photos.FORMATS),
        (encoded(RED.convert("CMYK"), "JPEG"), (255, 0, 0)),
        (encoded(RED.convert("P")), (255, 0, 0)),
        (encoded(Image.new("L", (40, 30), 90), "JPEG"), (90, 90, 90)),
        (encoded(Image.new("I;16", (40, 30), 90 * 257)), (90, 90, 90)),
        (encoded(Image.new("RGBA", (40, 30), (0, 0, 0, 0))), (255, 255, 255)),
        (encoded(Image.new("P", (40, 30), 0), transparency=0), (255, 255, 255)),
    ],
    ids=["JPEG", "PNG", "WebP", "CMYK", "palette", "grey", "16-bit", "transparent", "transparent palette"],
)
def test_every_kind_of_photo_keeps_its_colour(content, colour):
    pixels = photos.crop(photos.decode(content, "a"))
    assert pixels.shape == (224, 224, 3)
    np.testing.assert_allclose(pixels[100, 100], colour, atol=4)


def test_a_thumbnail_is_upright_small_and_without_metadata():
    sideways, exif = Image.new("RGB", (1200, 600), "blue"), Image.Exif()
    sideways.paste("red", (0, 0, 600, 600))
    exif[0x0112] = 6  # Orientation: turn clockwise, which brings the left half to the top.
    small = Image.open(io.BytesIO(photos.thumbnail(photos.decode(encoded(sideways, "JPEG", exif=exif), "a"))))
    assert small.size == (photos.THUMBNAIL // 2, photos.THUMBNAIL)
    assert small.getpixel((50, 20))[0] > 240 and not small.getexif()


@pytest.mark.parametrize("content", [b"", b"<html>", photo()[:-40], encoded(RED, "TIFF")], ids=range(4))
def test_a_broken_photo_is_named(content):
    with pytest.raises(photos.BrokenPhotoError, match="dish is not a whole"):
        photos.decode(content, "dish")


def test_too_many_pixels_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "PHOTO_PIXELS", 1000)
    with pytest.raises(photos.BrokenPhotoError, match="megapixels"):
        photos.decode(photo(), "a")


def test_real_photos_have_the_features_of_the_published_pipeline(real_data):
    import torch
    from transformers import ConvNextImageProcessorPil

    files = sorted((real_data / "photos" / "images").iterdir())[:3]
    try:
        found = photos.features(files)
    except photos.NoWeightsError as error:
        pytest.skip(str(error))
    processor = ConvNextImageProcessorPil.from_pretrained(photos.WEIGHTS)
    pixels = processor([photos.open_photo(file) for file in files], return_tensors="pt").pixel_values
    with torch.no_grad():
        network = photos.network()
        expected = network(pixels.to(network.device)).pooler_output.flatten(1).cpu()
    assert (found.shape, found.dtype) == ((3, 2048), np.float16)
    assert torch.cosine_similarity(torch.from_numpy(found).float(), expected).min() > 0.99
