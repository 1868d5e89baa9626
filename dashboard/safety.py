"""Who may change the workspace, and keeping the server from calling out."""

import os

from streamlit import config, net_util

LOOPBACK = {"localhost", "127.0.0.1", "::1"}


def read_only() -> bool:
    """Whether paths, uploads, training and deletion are off. They are once others can reach the server."""
    if os.environ.get("PALATE_READ_ONLY", "0") not in ("", "0"):
        return True
    if config.get_option("global.appTest"):  # Nothing listens, and config.toml is not read.
        return False
    hosts = config.get_option("server.allowedHosts") or ["*"]
    private = {config.get_option("server.address"), *hosts} <= LOOPBACK
    return not private and os.environ.get("PALATE_ALLOW_WRITES") != "1"


def stop_address_lookups() -> None:
    """Streamlit asks a public service for this machine's address when it meets a foreign Origin, and when
    it starts on every interface. No setting turns that off, so this replaces a private function, and
    pyproject.toml bounds Streamlit's version."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
