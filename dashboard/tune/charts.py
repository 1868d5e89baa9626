"""A knob's curve, and the heat map of SCHGN's grid."""

from typing import Any

import pandas as pd

from dashboard.components import charts, metrics, palette
from dashboard.components.intervals import INK, VERDICTS, quantity, span
from engine.analysis.comparison.change import direction


def curve(table: pd.DataFrame, x: dict[str, Any], metric: str, model: str, height: int = 190) -> None:
    """`setting` against `mean`, `low` and `high`. `current`, `default` and `best` each mark a row."""
    colour = palette.model_colour(model)
    rows = table[["setting", "mean", "low", "high", "current", "default", "best"]].assign(
        value=[metrics.formatted(metric, mean) for mean in table["mean"]],
        interval=[span(metric, *ends) for ends in zip(table["low"], table["high"], strict=True)],
        role=[
            " ".join(["default"] * default + ["★"] * best)
            for default, best in zip(table["default"], table["best"], strict=True)
        ],
    )
    y = quantity("mean", metric, metrics.label(metric), scale={"zero": False, "padding": 16, "nice": False})
    y["axis"] |= {"minExtent": 44, "maxExtent": 44}  # Fixed, so that tune.css can line the slider up with x.
    stepped = x["type"] == "ordinal"
    x = {**x, "scale": {**x.get("scale", {}), "padding": 0, "type": "point" if stepped else "linear"}}
    dots = float(stepped)
    tooltip = [
        {"field": "setting", "title": "Setting"},
        {"field": "value", "title": metrics.axis_title(metric)},
        {"field": "interval", "title": "95% interval"},
    ]

    def only(test: str, mark: dict[str, Any], **encoding: Any) -> dict[str, Any]:
        return {"transform": [{"filter": f"datum.{test}"}], "mark": mark, "encoding": {"y": y, **encoding}}

    edge = "{0} < 30 ? 'left' : {0} > width - 30 ? 'right' : 'center'".format("scale('x', datum.setting)")
    text = {"type": "text", "color": INK, "align": {"expr": edge}}
    layers = [
        {
            "mark": {"type": "area", "color": colour, "opacity": 0.16},
            "encoding": {"y": {**y, "field": "low"}, "y2": {"field": "high"}},
        },
        {
            "mark": {"type": "rule", "color": colour, "opacity": 0.45 * dots},
            "encoding": {"y": {**y, "field": "low"}, "y2": {"field": "high"}},
        },
        {"mark": {"type": "line", "color": colour, "strokeWidth": 2.5}, "encoding": {"y": y}},
        {
            "mark": {"type": "circle", "color": colour, "size": 50, "opacity": dots},
            "encoding": {"y": y, "tooltip": tooltip},
        },
        only("role", {"type": "circle", "color": colour, "size": 50, "opacity": 1}, tooltip=tooltip),
        only("role", {**text, "dy": 19, "fontSize": 12}, text={"field": "role"}),
        only(
            "current",
            {"type": "point", "color": INK, "size": 220, "strokeWidth": 2.5, "opacity": 1},
            tooltip=tooltip,
        ),
        only("current", {**text, "dy": -19, "fontSize": 14, "fontWeight": 700}, text={"field": "value"}),
        {
            "transform": [{"filter": "!isValid(datum.mean)"}],
            "mark": {
                **text,
                "text": ["not", "yet"],
                "fontSize": 11,
                "opacity": 0.6,
                "y": {"expr": "height / 2"},
            },
        },
    ]
    spec = {
        "data": {"values": rows},
        "height": height,
        "encoding": {"x": {"field": "setting", **x}},
        "layer": layers,
    }
    charts.vega(spec, _range(table, metric))


def steps(labels: list[str], title: str | None = None) -> dict[str, Any]:
    """An axis of separately trained settings, evenly spaced like the stops of their slider."""
    axis = {"labelAngle": 0, "ticks": False}
    return {"type": "ordinal", "title": title, "axis": axis, "scale": {"domain": labels}}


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
    fill = {
        "domain": [-reach, 0, reach],
        "range": [palette.LOSS, "#8C878122", palette.GAIN],
        "interpolate": "rgb",
    }
    layers = [
        {
            "mark": {"type": "rect", "cornerRadius": 5, "fillOpacity": 0.7, "strokeWidth": 2.5},
            "encoding": {
                "fill": {"field": "shade", "type": "quantitative", "scale": fill, "legend": None},
                "stroke": {"condition": {"test": "datum.current", "value": INK}, "value": None},
            },
        },
        {
            "mark": {"type": "text", "color": INK, "fontSize": 13, "dy": -3},
            "encoding": {"text": {"field": "value"}},
        },
        {
            "mark": {"type": "text", "color": INK, "fontSize": 11, "dy": 12},
            "encoding": {"text": {"field": "sign"}},
        },
    ]
    x, y = (
        {"field": field, **steps(list(dict.fromkeys(table[field])), title)}
        for field, title in (("levels_label", "Calorie levels"), ("weight_label", "Self-supervised α"))
    )
    for axis in (x, y):
        axis["scale"]["paddingInner"], axis["axis"]["grid"] = 0.08, False
    tooltip = [
        {"field": "value", "title": metrics.axis_title(metric)},
        {"field": "verdict", "title": "Against the default"},
    ]
    spec = {
        "data": {"values": rows},
        "height": charts.HEIGHT + 20,
        "encoding": {"x": x, "y": y, "tooltip": tooltip},
    }
    charts.vega({**spec, "layer": layers}, _range(table, metric))


def _range(table: pd.DataFrame, metric: str) -> str:
    means = table["mean"]
    ends = span(metric, means.min(), means.max())
    return f"{metrics.axis_title(metric)} runs from {ends} over {means.count()} settings."
