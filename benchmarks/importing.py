"""`palate import` on generated files of Allrecipes' size and format, and on ten times its ratings;
then `read_lists` on ten million rows.

Run with `python -m benchmarks.importing`. It needs about 1 GB of temporary disk space.
"""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.shapes import INGREDIENTS, RECIPES, ROWS, USERS
from engine.data.importing import read_lists

LIST_ROWS = 10_000_000
NUTRIENTS = ("niacin", "sugars", "sodium", "carbohydrates", "caloriesFromFat", "calories", "fat", "protein")


def write_recipes(folder: Path, rng: np.random.Generator) -> None:
    directions = repr({"directions": "Stir, then bake until golden.\n" * 62})
    with (folder / "core-data_recipe.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["recipe_id", "recipe_name", "image_url", "ingredients", "cooking_directions", "nutritions"]
        )
        for item in range(RECIPES):
            names = "^".join(f"food {n}" for n in (INGREDIENTS * rng.random(9) ** 3).astype(int))
            facts = {
                "hasCompleteData": True,
                "amount": rng.uniform(50, 900),
                "unit": "kcal",
                "name": "-" * 160,
            }
            nutrition = repr(dict.fromkeys(NUTRIENTS, facts))
            writer.writerow([item, f"Cook’s dish {item}", "", names, directions, nutrition])


def write_ratings(folder: Path, rng: np.random.Generator, scale: int) -> None:
    for split, count in ROWS.items():
        with (folder / f"core-data-{split.name.lower()}_rating.csv").open("w") as file:
            file.write("user_id,recipe_id,rating,dateLastModified\n")
            for _ in range(scale):
                users = (USERS * scale * rng.random(count) ** 2).astype(int)
                items = (RECIPES * rng.random(count) ** 2).astype(int)
                dates = rng.integers(10**12, 15 * 10**11, count).astype("datetime64[ms]").astype(str)
                rows = zip(users.tolist(), items.tolist(), dates.tolist(), strict=True)
                file.writelines(
                    f'{u},{i},{1 + u % 5},"{date.rstrip("0").rstrip(".")}\n"\n' for u, i, date in rows
                )


def measure(folder: Path, home: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak gigabytes of the whole command."""
    command = [sys.executable, "-m", "engine.cli", "import", str(folder), "--name", "x", "--replace"]
    started = time.perf_counter()
    process = subprocess.Popen(
        command, env={**os.environ, "PALATE_HOME": str(home)}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The import failed.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak


def time_lists(folder: Path, rng: np.random.Generator) -> None:
    lists = pd.DataFrame(
        {
            "user_id": np.arange(LIST_ROWS) // 10,
            "item_id": rng.integers(RECIPES, size=LIST_ROWS),
            "score": rng.random(LIST_ROWS, np.float32),
        }
    )
    lists.to_csv(folder / "lists.csv", index=False)
    lists.to_parquet(folder / "lists.parquet")
    for form, source in (
        ("CSV", folder / "lists.csv"),
        ("Parquet", folder / "lists.parquet"),
        ("a frame", lists),
    ):
        started = time.process_time()
        read_lists(source)
        print(f"{LIST_ROWS:,} rows of lists from {form}: {time.process_time() - started:.1f} s of CPU")


def main() -> None:
    rng, found = np.random.default_rng(0), []
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch, "source")).mkdir()
        write_recipes(folder, rng)
        print(f"Recipe file: {(folder / 'core-data_recipe.csv').stat().st_size / 1e6:.0f} MB")
        for scale in (1, 10):
            write_ratings(folder, rng, scale)
            wall, cpu, peak = measure(folder, Path(scratch, "home"))
            found.append((wall, cpu, peak))
            print(f"{sum(ROWS.values()) * scale:,} ratings: {wall:.1f} s ({cpu:.1f} s of CPU), {peak:.2f} GB")
        time_lists(Path(scratch), rng)
    wall, cpu, peak = np.divide(found[1], found[0])
    print(
        f"Ten times the ratings: {wall:.1f} times the time ({cpu:.1f} the CPU), {peak:.1f} times the memory"
    )


if __name__ == "__main__":
    main()
