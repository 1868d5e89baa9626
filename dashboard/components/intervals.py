"""Figures with their intervals, one to a row, and the words for whether a difference is real."""

import math
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import altair as alt
import pandas as pd

from dashboard.components import charts, metrics, palette
from dashboard.components.text import note

ROW = 42  # Pixels.
INK = "currentColor"  # The page's text colour, in light and dark alike.
OWN_COLOUR = alt.Color("colour:N", scale=None)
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
    return alt.Axis(format=".2~%" if _is_share(metric) else ".4~f", tickCount=4, **more)


def quantity(field: str, metric: str, title: str | None = None, **more: Any) -> alt.Y:
    """Values of a metric, upwards."""
    return alt.Y(f"{field}:Q", title=title or metrics.axis_title(metric), **{"axis": axis(metric), **more})


def bars(table: pd.DataFrame, metric: str, top: float | None = None) -> None:
    """`label`, `colour`, `mean`, `low` and `high` as bars from zero, on an axis that reaches `top`."""
    rows = table[["label", "colour", "mean", "low", "high"]].assign(
        remark=[metrics.formatted(metric, mean) for mean in table["mean"]],
        interval=[span(metric, *ends) for ends in zip(table["low"], table["high"], strict=True)],
    )
    scale = alt.Scale(domain=[0, 1.02 * (top or table["high"].max()) or 1], nice=False)
    x = alt.X("mean:Q", title=metrics.axis_title(metric), axis=axis(metric, grid=False), scale=scale)
    layers = [
        alt.Chart().mark_bar(size=11, cornerRadiusEnd=3).encode(x=x, color=OWN_COLOUR),
        alt.Chart().mark_rule(strokeWidth=2, color=INK).encode(x=alt.X("low:Q"), x2=alt.X2("high")),
    ]
    _rows(rows, layers, f"{metrics.axis_title(metric)}: {'; '.join(rows['label'] + ' ' + rows['remark'])}.")


def changes(table: pd.DataFrame, metric: str, against: str) -> None:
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
    title, scale = f"Change in {metrics.label(metric).lower()}", alt.Scale(zero=True, padding=8)
    x = alt.X("band_low:Q", title=title, axis=axis(metric, grid=False), scale=scale)
    mark = alt.Chart()
    layers = [
        mark.mark_bar(size=13, color=palette.GREY, opacity=0.28, cornerRadius=0).encode(
            x=x, x2=alt.X2("band_high")
        ),
        mark.mark_tick(size=15, thickness=1, color=INK).encode(x=alt.XDatum(0)),
        mark.mark_rule(strokeWidth=2).encode(
            x=alt.X("change_low:Q"), x2=alt.X2("change_high"), color=OWN_COLOUR
        ),
        mark.mark_circle(size=80, opacity=1).encode(x=alt.X("change:Q"), color=OWN_COLOUR),
    ]
    said = "; ".join(
        f"{label}: {verdict}" for label, verdict in zip(table["label"], table["verdict"], strict=True)
    )
    _rows(rows, layers, f"{title} from {against}. {said}.")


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


def _rows(rows: pd.DataFrame, layers: list[alt.Chart], description: str) -> None:
    """Each row's label stands above it and not beside it, so a phone has room for both."""
    for layer in layers:
        layer.mark.yOffset = 9
    track = alt.Chart().mark_bar(size=ROW - 4, color=palette.GREY, opacity=0.09, cornerRadius=5)
    text = partial(alt.Chart().mark_text, dy=-9, fontSize=13, color=INK)
    room = alt.ExprRef("width - 24 - 6.2 * length(datum.remark)")
    layers = [
        track.encode(x=alt.XValue(0), x2=alt.X2Value("width")),
        *layers,
        text(align="left", x=8, limit=room).encode(text=alt.Text("label:N")),
        text(align="right", x=alt.ExprRef("width - 8"), fontWeight=600).encode(text=alt.Text("remark:N")),
    ]
    y = alt.Y("label:N", sort=rows["label"].tolist(), axis=None)
    tooltip = charts.tooltip(label=" ", remark="Result", interval="95% interval")
    charts.draw(rows, layers, description, ROW * len(rows) + 82, y=y, tooltip=tooltip)
