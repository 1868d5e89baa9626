"""One style for every chart, and no chart without alternative text."""

from typing import TYPE_CHECKING, Any

import streamlit as st

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

HEIGHT = 300
VEGA_STYLE = {
    "background": "transparent",
    "axis": {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal", "labelLimit": 260},
    "legend": {"orient": "top", "title": None, "labelFontSize": 13, "labelLimit": 320, "columnPadding": 8},
}


def vega(spec: dict[str, Any], alt: str, **options: Any) -> Any:
    """Draw a Vega-Lite spec. `alt` says what it shows, not what kind of chart it is."""
    return st.vega_lite_chart(spec={**spec, "config": VEGA_STYLE}, alt=alt, **{"width": "stretch", **options})


def plotly(figure: "Figure", alt: str, **options: Any) -> Any:
    """Draw a chart that is clicked or zoomed. Plotly reads tags, so `html.escape` any text from the data."""
    figure.update_layout(
        height=figure.layout.height or HEIGHT,
        margin={"l": 0, "r": 8, "t": 32, "b": 0},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": None},
        font={"size": 13},
    )
    return st.plotly_chart(figure, alt=alt, config={"displaylogo": False}, **options)


def scale(colours: dict[str, str]) -> dict[str, list[str]]:
    """A Vega-Lite colour scale from labels and their colours."""
    return {"domain": list(colours), "range": list(colours.values())}
