"""The report: one HTML file that holds its own style, script and figures, and may load nothing else."""

from datetime import date
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from engine.analysis import colours
from engine.analysis.audit.ablation import Ablation
from engine.analysis.audit.examples import typical_items
from engine.analysis.audit.fix import Fix
from engine.analysis.audit.tables import Tables
from engine.analysis.audit.verdict import Verdict

GRID = {
    "gridcolor": "rgba(140,135,129,.22)",
    "zerolinecolor": colours.GREY,
    "automargin": True,
    "title_font_size": 12,
}
EXAMPLES = 5


def render(audit: Tables, verdict: Verdict, fix: Fix | str, ablation: Ablation | None) -> str:
    """`audit` is an Audit: the template also reads its findings, overview, charts and `against`."""
    loader = PackageLoader("engine.analysis.audit", ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    names = audit.data.items["name"]
    return environment.get_template("report.html").render(
        audit=audit,
        verdict=verdict,
        fix=None if isinstance(fix, str) else fix,
        ablation=ablation,
        typical={group: names.iloc[typical_items(audit, group, EXAMPLES)["item"]] for group in audit.judged},
        draw=_draw,
        plotly=Markup(get_plotlyjs()),
        made=f"Palate {version('palate')}, {date.today().isoformat()}",
    )


def _draw(figure: Figure, height: int | None = None) -> Markup:
    figure.update_layout(
        height=height or figure.layout.height,
        template="none",
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        font={"family": "system-ui, sans-serif", "size": 12, "color": "#7d776f"},
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        xaxis=GRID,
        yaxis=GRID,
    )
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False}))
