"""Starting the server from Python, as `palate app` does."""

from pathlib import Path

from streamlit.web.cli import main

from dashboard.safety import stop_address_lookups


def launch(flags: list[str]) -> None:
    stop_address_lookups()
    main(["run", str(Path(__file__).with_name("Home.py")), *flags], prog_name="palate app")
