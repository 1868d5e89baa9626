"""One style for every chart, and no chart without alternative text."""

from typing import TYPE_CHECKING, Any

import altair as alt
import pandas as pd
import streamlit as st
from altair.utils.schemapi import disable_debug_mode

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# By default altair checks each object against Vega-Lite's schema as it is built, which takes longer than
# the rest of a page. The tests check every chart that they draw instead.
disable_debug_mode()

HEIGHT = 300
STYLE = alt.Config(
    background="transparent",
    axis=alt.AxisConfig(labelFontSize=12, titleFontSize=13, titleFontWeight="normal", labelLimit=260),
    legend=alt.LegendConfig(orient="top", title=None, labelFontSize=13, labelLimit=320, columnPadding=8),
)


def draw(
    rows: pd.DataFrame, layers: list[alt.Chart], description: str, height: int = HEIGHT, **encoding: Any
) -> None:
    """Draw `rows` with layers made by `alt.Chart()`. Unlike `st.altair_chart`, it skips the schema check.

    description: the alternative text: what the chart shows, not what kind of chart it is.
    encoding: the channels that all layers share.

    Write a channel as `x=alt.X("mean:Q")`. For a bare `x="mean:Q"`, altair takes 4 ms to find the class.
    """
    # `alt.layer` would copy each layer several times over.
    chart = alt.TopLevelLayerSpec(
        layers, config=STYLE, height=height, encoding=alt.SharedEncoding(**encoding)
    )
    spec = chart.to_dict(validate=False, context={"top_level": False, "data": None}) | {
        "data": {"values": rows}
    }
    st.vega_lite_chart(spec=spec, alt=description, width="stretch")


def plotly(figure: "Figure", alt: str, **options: Any) -> Any:
    """Draw a chart that is clicked or zoomed. Plotly reads tags, so `html.escape` any text from the data."""
    figure.update_layout(
        height=figure.layout.height or HEIGHT,
        margin={"l": 0, "r": 8, "t": 32, "b": 0},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": None},
        font={"size": 13},
    )
    return st.plotly_chart(figure, alt=alt, config={"displaylogo": False}, **options)


def scale(colours: dict[str, str]) -> alt.Scale:
    """A colour scale from labels and their colours."""
    return alt.Scale(domain=list(colours), range=list(colours.values()))


def tooltip(**titles: str) -> list[alt.Tooltip]:
    """Fields that are shown as they stand, each under its title."""
    return [alt.Tooltip(f"{field}:N", title=title) for field, title in titles.items()]
