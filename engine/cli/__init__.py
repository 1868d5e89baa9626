"""The `palate` command. Commands import the engine when they run, so that `--help` is instant."""

import sys

import typer

from engine.cli import audit, compare, data, models, queries, sweep
from engine.cli.app import app as open_dashboard
from engine.errors import PalateError

app = typer.Typer(
    help="See why a food recommender chose a dish, turn its knobs, and check whom it serves badly.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("import")(data.import_)
app.command()(data.fetch)
app.command()(data.delete)
app.command("list")(models.list_)
app.command()(models.train)
app.command()(sweep.sweep)
app.command()(queries.evaluate)
app.command()(compare.compare)
app.command()(queries.recommend)
app.command()(queries.explain)
app.command()(audit.audit)
app.command("app")(open_dashboard)


def main() -> None:
    try:
        app(prog_name="palate")
    except PalateError as error:
        sys.exit(f"Error: {error}")
