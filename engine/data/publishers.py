"""The public data sets that Palate can download, and how each is got from its publisher."""

import logging
from dataclasses import dataclass
from pathlib import Path

from engine.errors import PalateError
from engine.progress import Progress, Report

GROUPLENS = "https://files.grouplens.org/datasets/movielens"
GROUPLENS_TERMS = (
    "For research, with credit. No redistribution or commercial use without GroupLens's permission."
)
KAGGLE_TERMS = (
    "The recipes and reviews belong to {} and its members. Read the licence on the Kaggle page first."
)
SECONDS_TO_ANSWER = 30


@dataclass(frozen=True)
class Published:
    """A zip at `address`, or the named `files` and `photos` folder of the Kaggle data set `address`."""

    label: str
    summary: str
    credit: str
    page: str
    terms: str
    address: str
    files: tuple[str, ...] = ()
    photos: str | None = None

    def by_hand(self, key: str) -> str:
        if not self.files:
            return f"download {self.address} and run `palate import {Path(self.address).name} --name {key}`"
        wanted = ", ".join([*self.files, *([f"{self.photos}/"] if self.photos else [])])
        return (
            f"download {wanted} from {self.page} into a folder, and run `palate import FOLDER --name {key}`"
        )


PUBLISHED = {
    "allrecipes": Published(
        "Allrecipes",
        "1.1 million ratings of 45,630 recipes, with real photos. The SCHGN paper's data.",
        "Gao et al., foodRecSys-V1",
        "https://www.kaggle.com/datasets/elisaxxygao/foodrecsysv1",
        KAGGLE_TERMS.format("Allrecipes"),
        "elisaxxygao/foodrecsysv1",
        (*(f"core-data-{split}_rating.csv" for split in ("train", "valid", "test")), "core-data_recipe.csv"),
        "core-data-images",
    ),
    "foodcom": Published(
        "Food.com",
        "1.1 million reviews of 231,637 recipes, without photos.",
        "Majumder et al.",
        "https://www.kaggle.com/datasets/shuyangli94/food-com-recipes-and-user-interactions",
        KAGGLE_TERMS.format("Food.com"),
        "shuyangli94/food-com-recipes-and-user-interactions",
        ("RAW_interactions.csv", "RAW_recipes.csv"),
    ),
    "ml-1m": Published(
        "MovieLens-1M",
        "A million film ratings, as used in the BC-PMLP paper.",
        "GroupLens",
        "https://grouplens.org/datasets/movielens/1m/",
        GROUPLENS_TERMS,
        f"{GROUPLENS}/ml-1m.zip",
    ),
    "ml-100k": Published(
        "MovieLens-100K",
        "100,000 film ratings.",
        "GroupLens",
        "https://grouplens.org/datasets/movielens/100k/",
        GROUPLENS_TERMS,
        f"{GROUPLENS}/ml-100k.zip",
    ),
    "filmtrust": Published(
        "FilmTrust",
        "35,000 film ratings from 0.5 to 4, as used in the BC-PMLP paper.",
        "Guibing Guo",
        "https://guoguibing.github.io/librec/datasets.html",
        "Shared for research, with a request to cite its paper. Read the page first.",
        "https://guoguibing.github.io/librec/datasets/filmtrust.zip",
    ),
}


def published(key: str) -> Published:
    if key not in PUBLISHED:
        raise PalateError(f"Palate cannot fetch {key!r}. Choose from {', '.join(PUBLISHED)}.")
    return PUBLISHED[key]


def download(key: str, scratch: Path, photos: bool, report: Report) -> Path:
    """The zip, put in `scratch`, or the folder in kagglehub's cache, where a stopped download resumes."""
    source = published(key)
    try:
        return _from_kaggle(source, photos, report) if source.files else _zip(source, scratch, report)
    except Exception as error:  # The clients raise their own kinds, requests' and the system's.
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = (
            f"the server answered {status}"
            if status
            else getattr(error, "strerror", None) or type(error).__name__
        )
        sign_in = " Kaggle may want a token in KAGGLE_API_TOKEN." * (
            status in (401, 403) and bool(source.files)
        )
        bare = ", perhaps without the photos" * bool(status and photos and source.photos)
        raise PalateError(
            f"Could not download {source.label} ({cause}).{sign_in} "
            f"Try again{bare}, or {source.by_hand(key)}."
        ) from error


def _zip(source: Published, scratch: Path, report: Report) -> Path:
    import pooch

    report(Progress(f"Downloading {source.label}", 0, 0))
    pooch.get_logger().setLevel(logging.WARNING)
    # No hash is pinned: a zip carries checksums, which are verified as it is read.
    downloader = pooch.HTTPDownloader(timeout=SECONDS_TO_ANSWER)
    return Path(
        pooch.retrieve(source.address, None, Path(source.address).name, scratch, downloader=downloader)
    )


def _from_kaggle(source: Published, photos: bool, report: Report) -> Path:
    import kagglehub

    logging.getLogger("kagglehub").setLevel(logging.ERROR)  # It logs to standard output.
    wanted = [*source.files, *([source.photos] if photos and source.photos else [])]
    for name in wanted:
        report(Progress(f"Downloading {name}", 0, 0))
        path = Path(kagglehub.dataset_download(source.address, name))
    return path.parent
