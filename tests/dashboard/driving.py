"""Starting the dashboard, and driving it in a browser or without one."""

import html
import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[2]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "dashboard/Home.py")
PATIENCE = 90_000  # Milliseconds, for any one wait in a browser.
# For Chromium. Refusing requests through Playwright instead would turn off the browser's cache.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
UNFINISHED = '[data-stale="true"], [data-testid="stSkeleton"], .pl-pick:not(.pl-cards)'
IDLE = f'.stApp[data-test-script-state="notRunning"]:has(h1):not(:has({UNFINISHED}))'
NOTHING_QUEUED = (
    "new Promise(done => requestAnimationFrame(() => requestIdleCallback(done, {timeout: 2000})))"
)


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


class _Session:
    """Reads a page's websocket, to know whether the server still owes it a run of the script."""

    def __init__(self, websocket):
        self.websocket, self.asked, self.begun = websocket, None, False
        websocket.on("framesent", self._sent)
        websocket.on("framereceived", self._received)

    def _sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.asked, self.begun = message.rerun_script, False

    def _received(self, frame):
        if self.asked is None:
            return
        message = ForwardMsg.FromString(frame)
        self.begun |= message.HasField("new_session")
        ends = [message.FINISHED_SUCCESSFULLY]
        ends += [message.FINISHED_FRAGMENT_RUN_SUCCESSFULLY] * bool(self.asked.fragment_id)
        if self.begun and message.HasField("script_finished") and message.script_finished in ends:
            self.asked = None


class Tab:
    """A Playwright page on the dashboard."""

    def __init__(self, page, url):
        self.page, self.url, self.foreign_requests = page, url, []
        page.set_default_timeout(PATIENCE)
        self._listeners = {"websocket": self._connected, "request": self._requested}
        for event, listener in self._listeners.items():
            page.on(event, listener)

    def detach(self):
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)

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
        """Wait until every run that the page asked for has ended and is drawn, and fail on a traceback.

        Sliders and live search boxes ask a moment after the last key: wait for their effect first.
        """
        while True:
            self.page.wait_for_selector(IDLE)
            if (session := self._session).asked is not None:
                session.websocket.wait_for_event("framereceived", lambda _, of=session: of.asked is None)
            self.page.evaluate(NOTHING_QUEUED)
            if self.page.locator(IDLE).count() and self._session.asked is None:
                break
        tracebacks = self.page.get_by_test_id("stException").all_inner_texts()
        assert not tracebacks, tracebacks
        return self

    def timer_frame(self):
        """Wait for the next message that a fragment's timer sends."""
        return self._session.websocket.wait_for_event(
            "framesent", lambda frame: BackMsg.FromString(frame).rerun_script.is_auto_rerun
        )

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def answer(self):
        return self.page.locator(".pl-answer").first.inner_text()

    @property
    def params(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def _connected(self, websocket):
        self._session = _Session(websocket)

    def _requested(self, request):
        if not request.url.removeprefix("blob:").startswith(f"{self.url}/"):
            self.foreign_requests.append(request.url)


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
    markup = ""
    for element in app.main:
        if element.type == "html" and not element.proto.unsafe_allow_javascript:
            markup += element.proto.body
        markup += "".join(card["html"] for card in _cards_of(element))
    if css_class:
        return [html.unescape(text) for text in re.findall(f'class="{css_class}">([^<]*)', markup)]
    return html.unescape(re.sub("<[^>]*>", " ", markup))


def cards(app):
    """Each card that can be clicked: its `item`, its `label`, and the id of its `grid`."""
    return [card | {"grid": element.proto.id} for element in app.main for card in _cards_of(element)]


def _cards_of(element):
    return json.loads(element.proto.json)["cards"] if element.type == "bidi_component" else []


def press(app, label):
    """Click the first button, or else the first card, whose label starts so."""
    if button := next((button for button in app.button if button.label.startswith(label)), None):
        button.click().run()
    else:  # AppTest cannot click in a custom component, so this sends what a browser would.
        card = next(card for card in cards(app) if card["label"].startswith(label))
        states, event = app._tree.get_widget_states(), {"event": "clicked", "value": card["item"]}
        states.widgets.add(
            id=_make_trigger_id(card["grid"], "events"), json_trigger_value=json.dumps([event])
        )
        app._run(states)
    assert not app.exception
    return app
