"""A knob's curve, and the heat map of SCHGN's grid."""

from functools import partial
from typing import Any

import altair as alt
import pandas as pd

from dashboard.components import charts, metrics, palette
from dashboard.components.intervals import INK, VERDICTS, axis, quantity, span
from engine.analysis.comparison.change import direction


def curve(table: pd.DataFrame, x: dict[str, Any], metric: str, model: str, height: int = 190) -> None:
    """`setting` against `mean`, `low` and `high`. `current`, `default` and `best` each mark a row.

    x: keyword arguments of `alt.X`.
    """
    colour = palette.model_colour(model)
    rows = table[["setting", "mean", "low", "high", "current", "default", "best"]].assign(
        value=[metrics.formatted(metric, mean) for mean in table["mean"]],
        interval=[span(metric, *ends) for ends in zip(table["low"], table["high"], strict=True)],
        role=[
            " ".join(["default"] * default + ["★"] * best)
            for default, best in zip(table["default"], table["best"], strict=True)
        ],
    )
    y = partial(
        quantity,
        metric=metric,
        title=metrics.label(metric),
        scale=alt.Scale(zero=False, padding=16, nice=False),
        axis=axis(
            metric, minExtent=44, maxExtent=44
        ),  # Fixed, so that tune.css can line the slider up with x.
    )
    stepped = x["type"] == "ordinal"
    x = {**x, "scale": alt.Scale(**x.get("scale", {}), padding=0, type="point" if stepped else "linear")}
    tooltip = charts.tooltip(setting="Setting", value=metrics.axis_title(metric), interval="95% interval")
    edge = "{0} < 30 ? 'left' : {0} > width - 30 ? 'right' : 'center'".format("scale('x', datum.setting)")
    text: dict[str, Any] = {"color": INK, "align": alt.ExprRef(edge)}
    interval, mean = alt.Chart().encode(y=y("low"), y2=alt.Y2("high")), alt.Chart().encode(y=y("mean"))
    named, current = mean.transform_filter("datum.role"), mean.transform_filter("datum.current")
    missing = alt.Chart().transform_filter("!isValid(datum.mean)")
    layers = [
        interval.mark_area(color=colour, opacity=0.16),
        interval.mark_rule(color=colour, opacity=0.45 * stepped),
        mean.mark_line(color=colour, strokeWidth=2.5),
        mean.mark_circle(color=colour, size=50, opacity=float(stepped)).encode(tooltip=tooltip),
        named.mark_circle(color=colour, size=50, opacity=1).encode(tooltip=tooltip),
        named.mark_text(**text, dy=19, fontSize=12).encode(text=alt.Text("role:N")),
        current.mark_point(color=INK, size=220, strokeWidth=2.5, opacity=1).encode(tooltip=tooltip),
        current.mark_text(**text, dy=-19, fontSize=14, fontWeight=700).encode(text=alt.Text("value:N")),
        missing.mark_text(**text, text=["not", "yet"], fontSize=11, opacity=0.6, y=alt.ExprRef("height / 2")),
    ]
    charts.draw(rows, layers, _range(table, metric), height, x=alt.X("setting", **x))


def steps(labels: list[str]) -> dict[str, Any]:
    """An axis of separately trained settings, evenly spaced like the stops of their slider."""
    axis = alt.Axis(labelAngle=0, ticks=False)
    return {"type": "ordinal", "title": None, "axis": axis, "scale": {"domain": labels}}


def heat_map(table: pd.DataFrame, metric: str) -> None:
    """Coloured by the change from the default, and marked where that change is beyond chance."""
    signs = {
        verdict: label[0] if verdict.startswith(("gain", "loss", "ahead", "behind")) else ""
        for verdict, (label, *_) in VERDICTS.items()
    }
    rows = table[["levels_label", "weight_label", "current"]].assign(
        value=[metrics.formatted(metric, mean) for mean in table["mean"]],
        sign=[
            " ".join(filter(None, [signs.get(verdict), "★" * best, "default" * default]))
            for verdict, best, default in zip(table["verdict"], table["best"], table["default"], strict=True)
        ],
        verdict=[VERDICTS[verdict][0] if verdict else "Not measured" for verdict in table["verdict"]],
        shade=table["change"].fillna(0) * direction(metric),
    )
    # Changes that chance could make stay pale, however alike the cells are.
    noise = (table["change_high"] - table["change_low"]).max()
    reach = max(rows["shade"].abs().max(), 1.5 * noise if noise > 0 else 0) or 1
    colours = [palette.LOSS, "#8C878122", palette.GAIN]
    fill = alt.Scale(domain=[-reach, 0, reach], range=colours, interpolate="rgb")
    cells = alt.Chart().mark_rect(cornerRadius=5, fillOpacity=0.7, strokeWidth=2.5)
    outline = alt.StrokeValue(None, condition={"test": "datum.current", "value": INK})
    layers = [
        cells.encode(fill=alt.Fill("shade:Q", scale=fill, legend=None), stroke=outline),
        alt.Chart().mark_text(color=INK, fontSize=13, dy=-3).encode(text=alt.Text("value:N")),
        alt.Chart().mark_text(color=INK, fontSize=11, dy=12).encode(text=alt.Text("sign:N")),
    ]
    side: dict[str, Any] = {
        "sort": None,
        "scale": alt.Scale(paddingInner=0.08),
        "axis": alt.Axis(labelAngle=0, ticks=False, grid=False),
    }
    x = alt.X("levels_label:O", title="Calorie levels", **side)
    y = alt.Y("weight_label:O", title="Self-supervised α", **side)
    tooltip = charts.tooltip(value=metrics.axis_title(metric), verdict="Against the default")
    charts.draw(rows, layers, _range(table, metric), charts.HEIGHT + 20, x=x, y=y, tooltip=tooltip)


def _range(table: pd.DataFrame, metric: str) -> str:
    means = table["mean"]
    ends = span(metric, means.min(), means.max())
    return f"{metrics.axis_title(metric)} runs from {ends} over {means.count()} settings."
