"""The report: one HTML file that holds its own style, script and figures, and may load nothing else."""

from datetime import date
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from engine.analysis import colours
from engine.analysis.audit import ablation, charts, tables
from engine.analysis.audit.examples import typical_items, worst_served
from engine.analysis.audit.figures import Figures
from engine.analysis.audit.findings import TOPICS, Finding, rule_check
from engine.analysis.audit.fix import Fix
from engine.analysis.audit.map import caption
from engine.analysis.audit.words import WORDS

GRID = {
    "gridcolor": "rgba(140,135,129,.22)",
    "zerolinecolor": colours.GREY,
    "automargin": True,
    "title_font_size": 12,
}
EXAMPLES = 5


def render(audit: Figures, findings: list[Finding], fix: Fix | None, cells: list[ablation.Cell]) -> str:
    loader = PackageLoader("engine.analysis.audit", ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    names = audit.data.items["name"]
    examples = {
        group: (
            names.iloc[typical_items(audit, group, EXAMPLES)["item"]],
            worst_served(audit, group, EXAMPLES),
        )
        for group in audit.judged
    }
    return environment.get_template("report.html").render(
        audit=audit,
        findings=findings,
        fix=fix,
        cells=cells,
        examples=examples,
        check=rule_check(audit),
        lines=caption(audit.measures) if fix else "",
        topics=[measure for measure in TOPICS if measure in audit.measures.table],
        words={name: words for name, words in WORDS.items() if name in audit.measures.table},
        ablation=ablation,
        charts=charts,
        tables=tables,
        draw=_draw,
        plotly=Markup(get_plotlyjs()),
        made=f"Palate {version('palate')}, {date.today().isoformat()}",
    )


def _draw(figure: Figure) -> Markup:
    figure.update_layout(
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
