"""One style for every chart, and no chart without alternative text."""

from typing import TYPE_CHECKING, Any

import altair as alt
import pandas as pd
import streamlit as st
from altair.utils.schemapi import disable_debug_mode

from dashboard.components import palette

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# By default altair checks each object against Vega-Lite's schema as it is built, which takes longer than
# the rest of a page. The tests check every chart that they draw instead.
disable_debug_mode()

Spec = dict[str, Any]
HEIGHT = 300
ROWS = "rows"
SAID = alt.Description("said:N")  # A channel: what a screen reader says of each mark.
STYLE = alt.Config(
    background="transparent",
    axis=alt.AxisConfig(labelFontSize=12, titleFontSize=13, titleFontWeight="normal", labelLimit=260),
    legend=alt.LegendConfig(orient="top", title=None, labelFontSize=13, labelLimit=320, columnPadding=8),
)
# Plotly draws a new figure three times if it has a template, as Streamlit's theme is, if its axes widen the
# margins, or if it cannot tell that Streamlit's second copy has the same data. page.css colours the text.
CLEAR, FAINT = "rgba(0,0,0,0)", "rgba(140,135,129,.22)"
FONT = {"family": "Source Sans, sans-serif", "size": 12}
PLOTLY_STYLE = {
    "datarevision": 1,
    "font": FONT,
    "paper_bgcolor": CLEAR,
    "plot_bgcolor": CLEAR,
    "hoverlabel": {"bgcolor": "#2B2420", "font": FONT | {"color": "#F1EAE0"}, "namelength": -1},
    "newselection": {"line": {"color": palette.BLUE}},
}
PLOTLY_PARTS: dict[str, Spec] = {
    "xaxis": {"gridcolor": FAINT, "showgrid": False, "zeroline": False, "showspikes": False},
    "yaxis": {"gridcolor": FAINT, "zerolinecolor": FAINT},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    "modebar": {"bgcolor": CLEAR, "color": palette.GREY, "activecolor": palette.GREY},
}


def draw(
    rows: pd.DataFrame, layers: list[alt.Chart], description: str, height: int = HEIGHT, **encoding: Any
) -> None:
    """Draw `rows` with layers made by `alt.Chart()`. See `layered` and `show`."""
    show(rows, layered(layers, height, **encoding), description)


def layered(layers: list[alt.Chart], height: int = HEIGHT, **encoding: Any) -> Spec:
    """A chart without its rows. Unlike `st.altair_chart`, it skips the schema check.

    encoding: the channels that all layers share. Write one as `x=alt.X("mean:Q")`: for a bare `x="mean:Q"`,
    altair takes 4 ms to find the class.
    """
    # `alt.layer` would copy each layer several times over.
    chart = alt.TopLevelLayerSpec(
        layers, data=alt.NamedData(ROWS), config=STYLE, height=height, encoding=alt.SharedEncoding(**encoding)
    )
    return chart.to_dict(validate=False, context={"top_level": False, "data": None})


def show(rows: pd.DataFrame, chart: Spec, description: str) -> None:
    """description: the alternative text: what the chart shows, not what kind of chart it is.

    A browser updates a chart in place when only `rows` differ, and otherwise builds it again, which takes
    several times as long. So figures belong in `rows`, where SAID and `constant` can reach them.
    """
    st.vega_lite_chart(spec=chart | {"datasets": {ROWS: rows}}, alt=description, width="stretch")


def constant(column: str) -> str:
    """An expression for a value that every row holds, so that a scale or an axis can change with the rows."""
    return f"data('{ROWS}')[0].{column}"


def plotly(figure: "Figure", alt: str, **options: Any) -> Any:
    """Draw a chart that is clicked or zoomed. Plotly reads tags, so `html.escape` any text from the data."""
    legend = 8 if figure.layout.showlegend is False else 38 if len(figure.data) <= 3 else 57  # 0 to 2 rows.
    margin = {"l": 64, "r": 8, "t": legend, "b": 52, "pad": 6}
    layout = {"height": HEIGHT, **figure.layout.to_plotly_json(), **PLOTLY_STYLE, "margin": margin}
    for name, style in PLOTLY_PARTS.items():
        layout[name] = style | layout.get(name, {})
    figure.layout = layout
    figure.layout.template = None
    return st.plotly_chart(figure, alt=alt, theme=None, config={"displaylogo": False}, **options)


def scale(colours: dict[str, str]) -> alt.Scale:
    """A colour scale from labels and their colours."""
    return alt.Scale(domain=list(colours), range=list(colours.values()))


def tooltip(**titles: str) -> list[alt.Tooltip]:
    """Fields that are shown as they stand, each under its title."""
    return [alt.Tooltip(f"{field}:N", title=title) for field, title in titles.items()]
