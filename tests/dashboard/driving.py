"""Starting the dashboard, and driving it in a browser or without one."""

import html
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[2]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "dashboard/Home.py")
UNFINISHED = '[data-stale="true"], [data-testid="stSkeleton"]'
IDLE = f'.stApp[data-test-script-state="notRunning"]:has(h1):not(:has({UNFINISHED}))'


@contextmanager
def serve(home, command=STREAMLIT, port_option="--server.port", cwd=ROOT):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = {**os.environ, "PALATE_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true"}
    process = subprocess.Popen(
        [*command, port_option, str(port)], cwd=cwd, env=env, stdout=subprocess.DEVNULL
    )
    try:
        while not _listening(port):
            assert process.poll() is None, "The server stopped before it listened"
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Tab:
    """A Playwright page on the dashboard."""

    def __init__(self, page, url):
        self.page, self.url, self.foreign_requests = page, url, []
        page.set_default_timeout(90_000)
        page.route(re.compile(f"^(?!{re.escape(url)}/)"), self._refuse)

    def open(self, path="", **params):
        self.page.goto(f"{self.url}/{path}?{urlencode(params)}")
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def nudge(self, key):
        """Move the page's first slider."""
        before = self.page.url
        self.page.get_by_role("slider").first.press(key)
        self.page.wait_for_url(lambda url: url != before)
        return self.settle()

    def settle(self):
        """Wait until the script has stayed finished for a moment, and fail on a traceback."""
        while True:
            self.page.wait_for_selector(IDLE)
            self.page.wait_for_timeout(300)
            if self.page.locator(IDLE).count():
                break
        tracebacks = self.page.get_by_test_id("stException").all_inner_texts()
        assert not tracebacks, tracebacks
        return self

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def answer(self):
        return self.page.locator(".pl-answer").first.inner_text()

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def _refuse(self, route):
        self.foreign_requests.append(route.request.url)
        route.abort()


def run_page(page, /, **params):
    """A page under AppTest, on the workspace in $PALATE_HOME. Much quicker than a browser."""
    app = AppTest.from_file(ROOT / "dashboard" / "Home.py", default_timeout=90)
    app.switch_page(f"app_pages/{page}.py")
    app.query_params.update(params)
    app.run()
    assert not app.exception
    return app


def shown(app, css_class=None):
    """The text of a page's HTML under AppTest: all of it, or a list with each element of one class."""
    markup = "".join(
        element.proto.body for element in app.main.get("html") if not element.proto.unsafe_allow_javascript
    )
    if css_class:
        return [html.unescape(text) for text in re.findall(f'class="{css_class}">([^<]*)', markup)]
    return html.unescape(re.sub("<[^>]*>", " ", markup))


def press(app, label):
    """Click the first button whose label starts so."""
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception
    return app
