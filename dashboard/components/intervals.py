"""Figures with their intervals, one to a row, and the words for whether a difference is real."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import Any

import altair as alt
import pandas as pd

from dashboard.components import charts, metrics, palette
from dashboard.components.text import note

Marks = Callable[[], list[alt.Chart]]
ROW = 42  # Pixels.
INK = "currentColor"  # The page's text colour, in light and dark alike.
OWN_COLOUR = alt.Color("colour:N", scale=None)
ROW_AXIS = alt.Axis(
    title=None, grid=False, tickCount=4, labelExpr=f"format(datum.value, {charts.constant('format')})"
)
# A verdict -> its label, its colour, and how a sentence ends on it.
VERDICTS = {
    "gain": ("▲ Better", palette.GAIN, "a real gain"),
    "loss": ("▼ Worse", palette.LOSS, "a real loss"),
    "ahead, one seed": ("△ Ahead, on one seed", palette.GAIN, "which a second seed has yet to confirm"),
    "behind, one seed": ("▽ Behind, on one seed", palette.LOSS, "which a second seed has yet to confirm"),
    "within seed spread": ("≈ Within seed spread", palette.GREY, "no more than retraining alone can cause"),
    "within chance": ("≈ No clear gap", palette.GREY, "which could be chance"),
    "reference": ("Reference", palette.GREY, ""),
}


def named(metric: str) -> str:
    """As the subject of a sentence. A label such as "Choices found" is one only in quotes."""
    label = metrics.label(metric)
    return label.lower() if metric.startswith(("ndcg", "new_ndcg", "cer")) else f"“{label}”"


def gap(metric: str, row: Mapping[Any, Any]) -> str:
    """Such as "3.1% below", from a row's `mean` and `change`. A share moves in points."""
    base, change = row["mean"] - row["change"], row["change"]
    if not change:
        return "level with"
    if _is_share(metric):
        size = f"{abs(100 * change):.2g} points" if abs(change) < 0.1 else f"{abs(100 * change):.0f} points"
    else:
        size = f"{abs(change / base):.1%}" if base else f"{abs(change):.3f}"
    return f"{size} {'above' if change > 0 else 'below'}"


def fine(metric: str, value: float, sign: str = "+") -> str:
    """A change or a spread, which needs one more digit than the metric, and is in points for a share."""
    if math.isnan(value):
        return "–"
    if not value:
        return "0"
    return (f"{100 * value:{sign}.2f} pt" if _is_share(metric) else f"{value:{sign}.4f}").replace("-", "−")


def span(metric: str, low: float, high: float, of_change: bool = False) -> str:
    write = fine if of_change else metrics.formatted
    return f"{write(metric, low).removesuffix(' pt')} to {write(metric, high)}"


def axis(metric: str, **more: Any) -> alt.Axis:
    """An axis for values of a metric."""
    return alt.Axis(format=_tick_format(metric), tickCount=4, **more)


def quantity(field: str, metric: str, title: str | None = None, **more: Any) -> alt.Y:
    """Values of a metric, upwards."""
    return alt.Y(f"{field}:Q", title=title or metrics.axis_title(metric), **{"axis": axis(metric), **more})


def bars(table: pd.DataFrame, metric: str, top: float | None = None) -> None:
    """`label`, `colour`, `mean`, `low` and `high` as bars from zero, on an axis that reaches `top`."""
    rows = table[["label", "colour", "mean", "low", "high"]].assign(
        remark=[metrics.formatted(metric, mean) for mean in table["mean"]],
        interval=[span(metric, *ends) for ends in zip(table["low"], table["high"], strict=True)],
        top=1.02 * (top or table["high"].max()) or 1,
    )
    _show(rows, _bar_layers, metric, metrics.axis_title(metric), "Each model's figure, with its 95% interval")


def changes(table: pd.DataFrame, metric: str) -> None:
    """`label` with the columns of `Change`. A grey band shows the seed spread that each has to clear."""
    rows = table[["label", "change", "change_low", "change_high"]].assign(
        colour=[VERDICTS[verdict][1] for verdict in table["verdict"]],
        remark=[
            f"{VERDICTS[verdict][0]} ({fine(metric, change)})" if change else VERDICTS[verdict][0]
            for change, verdict in zip(table["change"], table["verdict"], strict=True)
        ],
        interval=[
            span(metric, *ends, True) for ends in zip(table["change_low"], table["change_high"], strict=True)
        ],
        band_low=-table["spread_to_clear"].fillna(0),
        band_high=table["spread_to_clear"].fillna(0),
    )
    title = f"Change in {metrics.label(metric).lower()}"
    _show(rows, _change_layers, metric, title, "Each change, with its 95% interval and its verdict")


def explain_changes(spreads: Collection[float], metric: str) -> None:
    text = f"Each line is the 95% interval of the change{'' if 'coverage' in metric else ', diner by diner'}."
    if any(spread > 0 for spread in spreads):
        text += " A grey band is the seed spread: how far retraining alone moves the figure."
        text += " A change counts only beyond both."
    if any(map(math.isnan, spreads)):
        text += " A lead on one seed is unconfirmed: training again might undo it."
    note(text)


def tally(verdicts: pd.Series) -> str:
    """Such as "2 are clearly better and none is clearly worse"."""

    def state(verdict: str, word: str) -> str:
        number = int((verdicts == verdict).sum())
        return f"{number or 'none'} {'are' if number > 1 else 'is'} {word}"

    clear = f"{state('gain', 'clearly better')} and {state('loss', 'clearly worse')}"
    clear = clear if verdicts.isin(["gain", "loss"]).any() else "none is clearly better or worse"
    unconfirmed = int(verdicts.str.endswith("one seed").sum())
    return f"{clear}; a second seed could settle {unconfirmed}" if unconfirmed else clear


def _is_share(metric: str) -> bool:
    return metrics.number_format(metric).endswith("%")


def _tick_format(metric: str) -> str:
    return ".2~%" if _is_share(metric) else ".4~f"


def _show(rows: pd.DataFrame, marks: Marks, metric: str, title: str, description: str) -> None:
    """The axis takes its format and title from the rows, so that another metric updates a chart in place."""
    rows = rows.assign(
        place=range(len(rows)),
        format=_tick_format(metric),
        title=title,
        said=rows["label"] + ": " + rows["remark"] + ", " + rows["interval"],
    )
    charts.show(rows, _in_rows(marks, len(rows)), description)


def _bar_layers() -> list[alt.Chart]:
    scale = alt.Scale(domain=[0, alt.ExprRef(charts.constant("top"))], nice=False)
    x = alt.X("mean:Q", axis=ROW_AXIS, scale=scale)
    return [
        alt.Chart().mark_bar(size=11, cornerRadiusEnd=3).encode(x=x, color=OWN_COLOUR),
        alt.Chart().mark_rule(strokeWidth=2, color=INK).encode(x=alt.X("low:Q"), x2=alt.X2("high")),
    ]


def _change_layers() -> list[alt.Chart]:
    x = alt.X("band_low:Q", axis=ROW_AXIS, scale=alt.Scale(zero=True, padding=8))
    mark = alt.Chart()
    return [
        mark.mark_bar(size=13, color=palette.GREY, opacity=0.28, cornerRadius=0).encode(
            x=x, x2=alt.X2("band_high")
        ),
        mark.mark_tick(size=15, thickness=1, color=INK).encode(x=alt.XDatum(0)),
        mark.mark_rule(strokeWidth=2).encode(
            x=alt.X("change_low:Q"), x2=alt.X2("change_high"), color=OWN_COLOUR
        ),
        mark.mark_circle(size=80, opacity=1).encode(x=alt.X("change:Q"), color=OWN_COLOUR),
    ]


@cache
def _in_rows(marks: Marks, count: int) -> charts.Spec:
    """Each row's label stands above it and not beside it, so a phone has room for both."""
    layers = marks()
    for layer in layers:
        layer.mark.yOffset, layer.mark.aria = 9, False
    track = alt.Chart().mark_bar(size=ROW - 4, color=palette.GREY, opacity=0.09, cornerRadius=5)
    text = partial(alt.Chart().mark_text, dy=-9, fontSize=13, color=INK, aria=False)
    room = alt.ExprRef("width - 24 - 6.2 * length(datum.remark)")
    layers = [
        track.encode(x=alt.XValue(0), x2=alt.X2Value("width"), description=charts.SAID),
        *layers,
        text(align="left", x=8, limit=room).encode(text=alt.Text("label:N")),
        text(align="right", x=alt.ExprRef("width - 8"), fontWeight=600).encode(text=alt.Text("remark:N")),
        text(dy=42, opacity=0.72, aria=True)
        .transform_filter("datum.place == 0")
        .encode(y=alt.YValue("height"), text=alt.Text("title:N"), description=alt.Description("title:N")),
    ]
    tooltip = charts.tooltip(label=" ", remark="Result", interval="95% interval")
    return charts.layered(layers, ROW * count + 82, y=alt.Y("place:O", axis=None), tooltip=tooltip)
