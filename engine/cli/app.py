"""The command that opens the dashboard."""

import os
import socket
from pkgutil import resolve_name
from typing import Annotated

from typer import Option

from engine.errors import PalateError

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
EVERY_INTERFACE = ("0.0.0.0", "::")


def app(
    read_only: Annotated[
        bool, Option("--read-only", help="No paths, uploads, training or deletion.")
    ] = False,
    port: Annotated[int | None, Option(min=1, max=65535, help="By default 8501, or the next free.")] = None,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback makes the dashboard read-only.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(help="Another name by which browsers reach it, such as a proxy's.")
    ] = None,
    allow_writes: Annotated[
        bool, Option("--allow-writes", help="Let everyone who can reach it import, train and delete.")
    ] = False,
) -> None:
    """Open the dashboard."""
    if read_only and allow_writes:
        raise PalateError("--read-only and --allow-writes contradict each other. Give one of them.")
    if read_only:
        os.environ["PALATE_READ_ONLY"] = "1"
    if allow_writes:
        os.environ["PALATE_ALLOW_WRITES"] = "1"
    names = [*LOCAL_NAMES, *(_own_names() if host in EVERY_INTERFACE else [host]), *(allow_host or [])]
    flags = [f"--server.address={host}", *(f"--server.allowedHosts={name}" for name in dict.fromkeys(names))]
    # By name, because the engine imports neither Streamlit nor the dashboard.
    resolve_name("dashboard.launch:launch")([*flags, *([f"--server.port={port}"] if port else [])])


def _own_names() -> list[str]:
    import psutil

    interfaces = psutil.net_if_addrs().values()
    internet = (socket.AF_INET, socket.AF_INET6)
    return [socket.gethostname(), *(a.address for own in interfaces for a in own if a.family in internet)]
