"""Photos as thumbnails for the pages and as ResNet-50 features for the models."""

import io
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageOps

from engine.data import limits
from engine.errors import PalateError
from engine.progress import Progress, Report, silent

if TYPE_CHECKING:
    import torch

WEIGHTS = "microsoft/resnet-50"
FORMATS = ("JPEG", "PNG", "WEBP")
THUMBNAIL = 480
BATCH = 32
# The published preprocessing: the short side to 256, the central 224 square, then ImageNet's statistics.
RESIZED, CROPPED = 256, 224
MEAN, STD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)


class BrokenPhotoError(PalateError):
    """One photo cannot be used. Its recipe can go on without it."""


class NoWeightsError(PalateError):
    """ResNet-50 can be neither found nor downloaded."""


def read_photo(file: Traversable) -> bytes:
    try:
        with file.open("rb") as stream:
            content = stream.read(limits.PHOTO_BYTES + 1)
    except Exception as error:  # A zip's entries fail in more ways than a file does.
        raise BrokenPhotoError(f"{file.name} is missing or cannot be opened") from error
    if len(content) > limits.PHOTO_BYTES:
        raise BrokenPhotoError(f"{file.name} is over the limit of {limits.PHOTO_BYTES // 10**6} MB")
    return content


def decode(content: bytes, name: str) -> Image.Image:
    """Upright and in RGB, with white behind whatever was transparent."""
    try:
        image: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
        if image.width * image.height > limits.PHOTO_PIXELS:
            raise Image.DecompressionBombError
        image.draft(None, (2 * THUMBNAIL, 2 * THUMBNAIL))  # A large JPEG decodes much faster at a fraction.
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white.
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return image.convert("RGB")
    except Image.DecompressionBombError as error:
        raise BrokenPhotoError(
            f"{name} is over the limit of {limits.PHOTO_PIXELS // 10**6} megapixels"
        ) from error
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise BrokenPhotoError(f"{name} is not a whole JPEG, PNG or WebP image") from error


def open_photo(file: Traversable) -> Image.Image:
    return decode(read_photo(file), file.name)


def thumbnail(image: Image.Image, size: int = THUMBNAIL) -> bytes:
    """A JPEG no longer than `size` on either side, without the photo's metadata."""
    small = image.copy()
    small.thumbnail((size, size))
    small.info.clear()
    small.save(content := io.BytesIO(), "JPEG", quality=82)
    return content.getvalue()


def crop(image: Image.Image) -> np.ndarray:
    """What the network sees: uint8 [224, 224, 3]."""
    half = min(image.size) * CROPPED / RESIZED / 2
    x, y = image.width / 2, image.height / 2
    box = (x - half, y - half, x + half, y + half)
    return np.asarray(image.resize((CROPPED, CROPPED), Image.Resampling.BICUBIC, box))


@lru_cache(maxsize=1)
def network(weights: str = WEIGHTS) -> "torch.nn.Module":
    """ResNet-50 without its classifier, on the GPU when there is one. `weights` is a hub name or a folder."""
    import torch
    from transformers import ResNetForImageClassification, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        found: Any = ResNetForImageClassification.from_pretrained(
            weights, use_safetensors=True, output_loading_info=True
        )
    except Exception as error:  # The hub client, its HTTP library and safetensors each have their own.
        raise NoWeightsError(f"The weights of {weights} could not be loaded") from error
    model, loaded = found
    if any(not key.startswith("classifier") for key in loaded["missing_keys"]):
        raise NoWeightsError(f"{weights} does not hold the weights of a ResNet")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    return model.resnet.eval().to(device, memory_format=torch.channels_last)


def embed(crops: Sequence[np.ndarray], weights: str = WEIGHTS) -> np.ndarray:
    """The pooled last layer of one batch: float16 [crops, 2048]."""
    import torch

    model = network(weights)
    pixels = torch.from_numpy((np.stack(crops) / np.float32(255) - MEAN) / STD).permute(0, 3, 1, 2)
    with torch.inference_mode():
        pooled = model(pixels.to(next(model.parameters()).device)).pooler_output
    return pooled.flatten(1).half().cpu().numpy()


def features(files: Sequence[Traversable], weights: str = WEIGHTS, report: Report = silent) -> np.ndarray:
    """float16 [files, 2048]. Raises BrokenPhotoError for the first file that is not a photo."""
    batches = []
    for start in range(0, len(files), BATCH):
        report(Progress("Looking at the photos", start, len(files)))
        batches.append(embed([crop(open_photo(file)) for file in files[start : start + BATCH]], weights))
    return np.concatenate(batches)
