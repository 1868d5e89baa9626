"""What each effect of a knob is called, how its figures are written, and the sentence that sums them up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dashboard.components import metrics
from dashboard.components.text import listed
from engine.api.grid import OFF
from engine.api.tuning import GAP, KNOWN, NEW, RECOVERY, Knob, counts_known_only

Row = Mapping[Any, Any]
CLEAR = ("gain", "loss")
VERDICTS = {
    "gain": "Better",
    "loss": "Worse",
    "ahead, one seed": "Ahead, on one seed",
    "behind, one seed": "Behind, on one seed",
    "slight": "Hardly changed",
    "within seed spread": "No clear change",
    "within chance": "No clear change",
}
UNCONFIRMED = ("ahead, one seed", "behind, one seed")


@dataclass(frozen=True)
class Words:
    """`title` and `unit` head its curve. In a sentence, `subject` takes the verb for better or worse."""

    title: str
    unit: str
    subject: str
    verbs: tuple[str, str]
    meaning: str
    format: str
    suffix: str = ""

    @property
    def topic(self) -> str:
        return f"the ranking of {self.subject}" if self.verbs[0].startswith("rank") else self.subject

    def figure(self, value: float) -> str:
        return format(value, "z" + self.format) if math.isfinite(value) else "–"

    def change(self, value: float) -> str:
        """A share moves in points, and a small figure needs one more digit for its change."""
        if self.format.endswith("%"):
            return f"{100 * value:+z.1f} pt".replace("-", "−")
        return format(value, "+z" + self.format.replace(".3f", ".4f")).replace("-", "−") + self.suffix

    def verdict(self, row: Row) -> str:
        return f"{arrow(row)} {VERDICTS[row['verdict']]} ({self.change(row['change'])})".strip()

    def interval(self, row: Row) -> str:
        return f"{self.change(row['change_low'])} to {self.change(row['change_high'])}"


def effect_words(metric: str, has_recipes: bool) -> dict[str, Words]:
    items = "dishes" if has_recipes else "items"
    known = f"known {items}"
    among = f" Only choices of {items} that the model saw in training count." * counts_known_only(metric)
    is_ranking = counts_known_only(metric)
    return {
        KNOWN: Words(
            known.capitalize() if is_ranking else metrics.label(metric),
            metrics.label(metric).lower() if is_ranking else metrics.technical(metric),
            known if is_ranking else f"“{metrics.label(metric)}”",
            ("rank better", "rank worse") if is_ranking else ("improves", "worsens"),
            f"{metrics.tooltip(metric)}{among}",
            metrics.number_format(metric),
        ),
        NEW: Words(
            f"New {items}",
            "ranking quality",
            f"new {items}",
            ("rank better", "rank worse"),
            f"NDCG@10 among {items} that nobody had chosen at training time, ranked among themselves.",
            ".3f",
        ),
        GAP: Words(
            "Calorie gap",
            "kcal, lower is better",
            "the calorie gap",
            ("narrows", "widens"),
            "How far the top 10 of light and of hearty eaters lies from what they went on to choose, in kcal "
            "per dish. It is the size of Audit's gap for each group, averaged over their diners.",
            ",.0f",
            " kcal",
        ),
        RECOVERY: Words(
            "Ingredient guessing",
            "a hidden one found in 10 guesses",
            "ingredient guessing",
            ("improves", "worsens"),
            "One ingredient of a recipe is masked. How often is it among the model's first 10 guesses? "
            "“Staples alone” always guesses the commonest ingredients.",
            ".0%",
        ),
    }


def arrow(row: Row) -> str:
    """The way that a figure moved, if it did: hollow while a second seed has yet to confirm it."""
    arrows = "▼▲" if row["verdict"] in CLEAR else "▽△" if row["verdict"] in UNCONFIRMED else ("", "")
    return arrows[bool(row["change"] > 0)]


def is_better(verdict: str) -> bool | None:
    """None where nothing moved."""
    return verdict in (CLEAR[0], UNCONFIRMED[0]) if verdict in CLEAR + UNCONFIRMED else None


def stop_label(value: Any) -> str:
    return "Off" if value is OFF else f"{value:g}" if isinstance(value, float) else str(value)


def describe(values: Mapping[str, Any]) -> str:
    """Knobs' titles and values, such as "calorie levels off and self-supervised α at 0.3"."""
    return listed(
        [
            f"{_lower(title)} {'off' if value is OFF else 'at ' + stop_label(value)}"
            for title, value in values.items()
        ]
    )


def moved(setting: str, effects: pd.DataFrame, words: Mapping[str, Words]) -> str:
    """What differs from the default at one setting, and what does not."""
    judged = effects[effects["verdict"] != ""]
    changed = judged["verdict"].isin(CLEAR + UNCONFIRMED)
    moves = [_move(words[str(effect)], verdict) for effect, verdict in judged["verdict"][changed].items()]
    if RECOVERY in words and math.isnan(effects["mean"][RECOVERY]) and len(judged):
        moves.append("ingredient guessing stops")
    still = [words[effect].subject for effect in judged.index[~changed]]
    if not moves and not still:
        return (
            f"The setting with {setting} is measured, but the default is not, so there is no change to show."
        )
    if not moves and len(still) > 1:
        return f"With {setting}, nothing clearly moves: neither {listed(still, 'nor')}."
    verb = "do" if len(still) > 1 or "".join(still).endswith("s") else "does"
    clauses = [listed(moves), f"{listed(still)} {verb} not clearly move" if still else ""]
    return f"With {setting}, {'; '.join(filter(None, clauses))}."


def overview(knobs: list[Knob], lines: list[pd.DataFrame], words: Mapping[str, Words]) -> str:
    """At the default: what each knob moves anywhere along its line, and what none does."""
    movers: dict[tuple[str, ...], list[str]] = {}  # The knobs that move each set of effects.
    for knob, line in zip(knobs, lines, strict=True):
        # A stop at which an effect has no figure at all, as guessing has none at α = 0, moves it too.
        differs = line["verdict"].isin(CLEAR + UNCONFIRMED) | (line["measured"] & line["mean"].isna())
        if effects := tuple(effect for effect in words if effect in set(line.loc[differs, "effect"])):
            movers.setdefault(effects, []).append(_lower(knob.title))
    judged = {effect for line in lines for effect in line.loc[line["verdict"].isin(VERDICTS), "effect"]}
    if not judged:
        return "This is the default setting. No other has been measured yet."
    clauses = [
        f"turning {listed(titles, 'or')} moves {listed([words[effect].topic for effect in effects])}"
        for effects, titles in movers.items()
    ]
    if still := [words[effect].subject for effect in words if effect in judged.difference(*movers)]:
        clauses.append(f"no setting clearly moves {listed(still, 'or')}")
    sentence = "; ".join(clauses)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _move(words: Words, verdict: str) -> str:
    return f"{words.subject} {words.verbs[not is_better(verdict)]}"


def _lower(title: str) -> str:
    return title[0].lower() + title[1:]
