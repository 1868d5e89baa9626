"""The public data sets that Palate can download, with their addresses and terms."""

from dataclasses import dataclass
from pathlib import Path

from engine.errors import PalateError

GROUPLENS = "https://files.grouplens.org/datasets/movielens"
GROUPLENS_TERMS = (
    "For research, with credit. No redistribution or commercial use without GroupLens's permission."
)
KAGGLE_TERMS = (
    "The recipes and reviews belong to {} and its members. Read the licence on the Kaggle page first."
)


@dataclass(frozen=True)
class Published:
    """A zip at `address`, or the named `files` and `photos` folder of the Kaggle data set `address`.

    md5: the zip's checksum, where its publisher states one.
    """

    label: str
    summary: str
    credit: str
    page: str
    terms: str
    address: str
    files: tuple[str, ...] = ()
    photos: str | None = None
    md5: str | None = None

    @property
    def notice(self) -> str:
        """The credit and the terms, for the import's report."""
        return f"{self.label}, from {self.credit} ({self.page}). {self.terms}"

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
        md5="c4d9eecfca2ab87c1945afe126590906",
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
