"""What the knobs do where they stand: the answer, a tile for each effect, and each knob's curves."""

import math
from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components import measuring, metrics
from dashboard.components.text import answer, note
from dashboard.tune import charts, knobs, words
from dashboard.tune.words import Row, Words
from engine.api.tuning import KNOWN, RECOVERY, SLIGHT, Knob, Setting, Tuning

SHARED = "The setting chosen here is used on every page."
TONES: dict[bool | None, Literal["blue", "orange", "off"]] = {True: "blue", False: "orange", None: "off"}


def show(tuning: Tuning, headline: DeltaGenerator) -> None:
    lines = [_line(tuning, knob) for knob in tuning.knobs]
    measured = {effect for line in lines for effect in line.loc[line["mean"].notna(), "effect"]}
    every = words.effect_words(tuning.metric, tuning.measurements.data.has_recipes)
    shown = {effect: every[effect] for effect in every if effect in measured}
    lines = [line[line["effect"].isin(measured)] for line in lines]
    effects = _effects(tuning, tuning.current)
    with headline:
        _answer(tuning, pd.DataFrame.from_dict(dict(effects), orient="index"), lines, shown)
    if shown:
        scales = charts.scales(lines)
        with st.container(key="pl-tune-tiles"), st.grid(len(shown), min_column_width=150):
            for effect, said in shown.items():
                _tile(said, effects[effect], _remark(tuning, effect, said))
    with st.grid(max(1, len(lines)), min_column_width=320, key="pl-knobs"):
        for knob, line in zip(tuning.knobs, lines, strict=True):
            with st.container(border=True, gap=None, height="stretch"):
                knobs.slider(tuning, knob)
                if shown:
                    charts.curves(knob, line, shown, scales)
    if shown:
        _key(tuning)


def _effects(tuning: Tuning, setting: Setting) -> Mapping[Any, Row]:
    return measuring.kept(tuning.key(setting), lambda: tuning.effects(setting).to_dict("index"))


def _line(tuning: Tuning, knob: Knob) -> pd.DataFrame:
    rows = []
    for place, (value, setting) in enumerate(knob.stops.items()):
        effects = _effects(tuning, setting)
        stop = {
            "stop": words.stop_label(value),
            "at": place / (len(knob.stops) - 1) if knob.retrains else value,
            "current": value == knob.value,
            "measured": not math.isnan(effects[KNOWN]["mean"]),
        }
        rows += [{"effect": effect, **row, **stop} for effect, row in effects.items()]
    return pd.DataFrame(rows)


def _answer(
    tuning: Tuning, effects: pd.DataFrame, lines: list[pd.DataFrame], shown: Mapping[str, Words]
) -> None:
    changed, default = tuning.differences(tuning.current), tuning.values(tuning.default)
    setting = words.describe(changed or default)
    verdicts = effects["verdict"] if changed else pd.concat(lines)["verdict"]
    doubt = "With one seed, training again might undo this. " * any(verdicts.isin(words.UNCONFIRMED))
    if tuning.current.spec not in tuning.measurements.checkpoints:
        detail = "Each setting is trained by itself; none is estimated from its neighbours."
        answer(f"The setting with {setting} is not trained yet.", detail)
    elif math.isnan(effects["mean"][KNOWN]):
        answer(f"The setting with {setting} is trained, and has yet to be measured this way.")
    elif changed:
        answer(
            words.moved(setting, effects, shown),
            f"{doubt}The default has {words.describe(default)}. {SHARED}",
        )
    else:
        answer(words.overview(tuning.knobs, lines, shown), f"{doubt}At the default, with {setting}. {SHARED}")


def _tile(said: Words, row: Row, remark: str) -> None:
    verdict, meaning = row["verdict"], said.meaning
    if verdict in ("", "reference"):
        change = (
            "The default"
            if verdict
            else "No figure at this setting"
            if math.isnan(row["mean"])
            else "Not compared"
        )
    else:
        change = said.verdict(row)
        meaning += f" The change's 95% interval is {said.interval(row)}."
    if not math.isnan(row["spread_to_clear"]):
        meaning += f" Retraining alone moves it by {said.change(row['spread_to_clear']).lstrip('+')}."
    st.metric(
        said.title,
        said.figure(row["mean"]) + said.suffix * math.isfinite(row["mean"]),
        change,
        delta_color=TONES[words.is_better(verdict)],
        delta_arrow="off",
        delta_description=remark or None,
        help=meaning,
        border=True,
        height="stretch",
    )


def _remark(tuning: Tuning, effect: str, said: Words) -> str:
    """The figure beside which an effect is best read."""
    if effect == KNOWN and (whole := tuning.with_new_items()) is not None:
        return f"{said.figure(whole)} with the new ones"
    if effect == RECOVERY and (commonest := tuning.commonest_recovery()) is not None:
        return f"Staples alone: {said.figure(commonest)}"
    return ""


def _key(tuning: Tuning) -> None:
    note(
        "The dashed line is the default, and each whisker the 95% interval of the change from it. A solid "
        "arrow marks a change beyond both that interval and what retraining alone can cause: blue for the "
        "better, orange for the worse."
    )
    if (best := tuning.best) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        figure, differences = metrics.label(tuning.metric).lower(), tuning.differences(best)
        found = f"{figure} is best with {words.describe(differences)}"
        if not differences:
            found = f"no setting's {figure} is over {SLIGHT:.0%} better than the default's"
        note(f"On valid rows, which these figures leave out, {found}.")
        if best != tuning.current:
            label = "Use that" if differences else "Back to the default"
            st.button(label, size="small", on_click=knobs.select, args=(tuning, best))
