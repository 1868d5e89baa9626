"""The command that takes one score apart."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from engine.cli.options import Alpha, AsTested, Choice, Json, Name, with_choice
from engine.cli.output import print_json, print_table

if TYPE_CHECKING:
    from engine.analysis.reasons import Explanation

Table = tuple[tuple[str, ...], Sequence[tuple[str, ...]]]  # A header and rows.


@with_choice
def explain(
    name: Name,
    user: Annotated[str, Option(help="The user's id.")],
    item: Annotated[str, Option(help="The item's id.")],
    choice: Choice,
    alpha: Alpha = None,
    as_tested: AsTested = False,
    as_json: Json = False,
) -> None:
    """Show why a model gives a user's item its score: parts that add up to it, each with its evidence."""
    found = choice.load(name, alpha).explain(user, item, as_tested=as_tested)
    if as_json:
        print_json(found.to_json())
        return
    print(found.sentence)
    for header, rows in _tables(found):
        if rows:
            print()
            print_table(header, rows)


def _tables(found: "Explanation") -> list[Table]:
    parts = [
        (name, f"{value:+z.4f}", "Counts for little." if little else evidence)
        for (name, value, evidence), little in zip(found.contributions.to_numpy(), found.little, strict=True)
    ]
    baseline = ("baseline", f"{found.baseline: .4f}", "This user's mean score over the catalogue.")
    tables: list[Table] = [
        (("part", "value", "evidence"), [baseline, *parts, ("score", f"{found.score: .4f}", "")]),
        (
            ("from their history", "its other choosers", "who chose this too", "by chance"),
            [
                (row["name"], f"{row['choosers']:,}", f"{row['both']:,}", f"{row['usual']:,.1f}")
                for row in found.similar.to_dict("records")
            ],
        ),
    ]
    if found.ingredients is not None and found.components is not None:
        ingredients = [
            (row["name"], f"{row['attention']:.1%}", f"{row['dishes']}", f"{row['usual']:.1f}")
            for row in found.ingredients.to_dict("records")
        ]
        components = [(row["name"], f"{row['attention']:.1%}") for row in found.components.to_dict("records")]
        tables += [
            (("ingredient", "attention", f"in their {found.history:,} dishes", "most diners"), ingredients),
            (("component", "attention"), components),
        ]
    return tables
