"""The pages skip altair's schema check for speed, so it is made here."""

import json
import subprocess
import sys

import altair as alt
import pytest

from tests.dashboard.driving import run_page


@pytest.mark.parametrize(
    ("page", "params"),
    [("data", {}), ("tune", {}), ("compare", {"look": "List length"}), ("compare", {"look": "Speed"})],
)
def test_charts_follow_the_vega_lite_schema(workspace, page, params):
    charts = run_page(page, **params).get("vega_lite_chart")
    assert charts
    for chart in charts:
        assert chart.proto.alt
        alt.LayerChart.validate({"data": {"name": "rows"}, **json.loads(chart.proto.spec)})


def test_the_header_of_every_page_does_not_wait_for_altair():
    code = "import sys, dashboard.components.frame; sys.exit('altair' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
