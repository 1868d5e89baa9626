"""Misses and false alarms of the table of foods, on 300 real ingredient names: python -m benchmarks.diets

The sample is the 300 distinct names of allrecipes-dense and foodcom-dense with the lowest SHA-256.
diets_labels.csv is model-labelled, and holds the start of each hash in place of the name. A name `holds` the
families that it usually has, and `may_hold` those of some brands or recipes.
"""

import hashlib
from pathlib import Path

import pandas as pd

from benchmarks.common import real_data, real_dataset
from engine.analysis.limits import Limits
from engine.data.diets.asking import exclusions
from engine.data.diets.evidence import Ground, Texts
from engine.data.diets.reading import read_ingredient

SOURCES = ("allrecipes-dense", "foodcom-dense")
COMPOSITE = ("nuts", "shellfish", "seafood", "red meat")  # Each is counted through its parts.


def labelled_names() -> pd.DataFrame:
    cells = pd.concat(pd.read_csv(real_data(source) / "recipes.csv")["ingredients"] for source in SOURCES)
    names = cells.dropna().str.split("|").explode().str.strip().str.lower().unique()
    by_hash = {hashlib.sha256(name.encode()).hexdigest()[:10]: name for name in names}
    labels = pd.read_csv(Path(__file__).with_name("diets_labels.csv"), dtype="str", keep_default_na=False)
    return labels.assign(name=[by_hash[start] for start in labels["hash"]])


def judged(sample: pd.DataFrame) -> pd.DataFrame:
    """A row for each name and family: its `label`, and the table's `verdict`."""
    texts, rows = Texts(sample["name"], read_ingredient), []
    for family in (name for name in Limits.families() if name not in COMPOSITE):
        verdicts = texts.verdicts(exclusions(family)[0])
        for row, verdict in zip(sample.itertuples(), verdicts, strict=True):
            doubtful = row.may_hold == "anything" or family in row.may_hold.split("|")
            label = "holds" if family in row.holds.split("|") else "may hold" if doubtful else "free"
            rows.append((row.name, family, label, Ground(verdict).name))
    return pd.DataFrame(rows, columns=["name", "family", "label", "verdict"])


def main() -> None:
    pairs = judged(labelled_names())
    print(pd.crosstab(pairs["label"], pairs["verdict"], margins=True))
    left_in = pairs["verdict"] == Ground.CLEAR.name
    for title, wrong in {
        "Misses": pairs[(pairs["label"] == "holds") & left_in],
        "In doubt, and left in": pairs[(pairs["label"] == "may hold") & left_in],
        "False alarms": pairs[(pairs["label"] == "free") & ~left_in],
    }.items():
        print(f"\n{title}: {len(wrong)} pairs, of {wrong['name'].nunique()} names")
        for (name, verdict), families in wrong.groupby(["name", "verdict"])["family"]:
            print(f"  {name} ({verdict}): {', '.join(families)}")
    for source in SOURCES:
        data = real_dataset(source)
        print(f"\n{source}: share of recipes left out, and of those for a food that the table lacks")
        for word in ("nuts", "dairy", "gluten", "vegetarian", "vegan"):
            reasons = Limits(exclude=word).left_out(data)["reason"]
            print(f"  {word}: {len(reasons) / data.n_items:.1%}, {reasons.str.endswith('lacks').mean():.1%}")


if __name__ == "__main__":
    main()
