"""The dashboard in Chromium, beside an empty Streamlit page: its times, its memory, and ten sessions.

    python -m benchmarks.dashboard [NAME]

It reads the workspace and trains nothing. NAME, by default the demo, needs a checkpoint; Tune's sliders need
`palate sweep NAME`, and again with `--model bcpmlp`. A time runs from the click or key to the page's last
change. "First" includes whatever had to be loaded or computed once; median and slowest are of the rest.
"""

import re
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np
import psutil
from playwright.sync_api import Browser, Locator, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from dashboard.navigation import PAGES
from engine import Workspace
from engine.data.dataset import Dataset, row_of
from tests.dashboard.driving import IDLE, LOOPBACK_ONLY, STREAMLIT, Tab, serve

EMPTY_PAGE = (
    'import streamlit as st; st.title("Empty"); st.text(st.button("Button")); st.text(st.slider("Slider"))'
)
LAST = "Math.max(heard, changed)"
WATCH = f"""
const note = name => () => {{ window[name] = performance.now() }};
window.acted = window.heard = window.changed = 0;
for (const kind of ["pointerup", "keydown"]) addEventListener(kind, note("acted"), true);
window.WebSocket = class extends WebSocket {{
  constructor(...given) {{ super(...given); this.addEventListener("message", note("heard")) }}
}};
new MutationObserver(note("changed")).observe(document, {{
  subtree: true, childList: true, characterData: true, attributeFilter: ["data-test-script-state"] }});
// A page polls the server every two seconds. A poll just after an answer would pass for part of it.
const every = setInterval;
const answered = () => performance.now() - {LAST} < 400 && document.querySelector('{IDLE}');
window.setInterval = (tick, ms) => every(() => (ms >= 1000 && answered()) || tick(), ms);
"""
QUIET = f"heard > acted && performance.now() - {LAST} > 200 && document.querySelector('{IDLE}')"
INTERACTIONS, SESSIONS = 500, 10
Move = Callable[[], object]


@contextmanager
def new_tab(browser: Browser, url: str) -> Iterator[Tab]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.add_init_script(WATCH)
        yield Tab(context.new_page(), url)


def timed(tab: Tab, move: Move) -> float:
    move()
    tab.page.wait_for_function(QUIET, polling=50, timeout=30_000)
    assert not tab.page.get_by_test_id("stException").count(), tab.text
    return tab.page.evaluate(f"({LAST} - acted) / 1000")


def report(label: str, times: Sequence[float]) -> list[float]:
    first, *rest = times
    print(f"{label:34}{first:8.2f}{statistics.median(rest):8.2f}{max(rest):8.2f}", flush=True)
    return rest


def keys(slider: Locator, *presses: str) -> list[Move]:
    return [partial(slider.press, f"Arrow{way}") for way in presses] if slider.count() else []


def clicks(found: Locator, count: int = 5) -> list[Move]:
    return [found.nth(place).click for place in range(min(count, found.count()))]


def options(tab: Tab, label: str) -> list[Move]:
    box, others = tab.page.get_by_role("combobox", name=label), tab.page.get_by_role("option", selected=False)

    def choose(place: int) -> None:
        box.click()
        others.first.wait_for()
        others.nth(place % others.count()).click()

    return [partial(choose, place) for place in range(5)] if box.count() else []


def controls(tab: Tab, data: Dataset, models: set[str]) -> Iterator[tuple[str, list[Move]]]:
    """Opens each page in turn, with the moves to make on it. A control that these data lack has none."""
    page, chosen = tab.page, tab.params

    def visit(path: str, **params: str) -> None:
        timed(tab, partial(page.goto, f"{tab.url}/{path}?{urlencode({'data': chosen['data'], **params})}"))

    def buttons(name: str) -> Locator:
        return page.get_by_role("button", name=name)

    slider, every_way = page.get_by_role("slider"), ["Left"] * 2 + ["Right"] * 4
    visit("diner")
    yield "Diner: another diner", [buttons("Anyone").click] * 6
    yield "Diner: a recipe's reasons", clicks(buttons("Explain"), 6)[1:]
    kinds = page.get_by_role("radio", name=re.compile("As tested|To offer now"))
    yield "Diner: tested, or for use", [kinds.last.click, kinds.first.click] * 3
    visit("recipe")
    yield "Recipe: shares by", options(tab, "Shares by")
    card = page.locator(".pl-pick button").first
    yield "Recipe: a dish, and back", [card.click, buttons("Whole catalogue").click] * 3
    visit("what_if")
    yield "What if: edit the history", clicks(buttons("Remove or restore"))
    visit("what_if", ask="new")
    yield "What if: a new diner", clicks(buttons("Like"))
    if "schgn" in models and data.has_calories:
        visit("what_if", ask="recipe")
        yield "What if: a recipe's kcal", keys(slider, *every_way)
        visit("what_if", ask="limits")
        yield "What if: cap the kcal", keys(slider, *["Left"] * 5)
        visit("tune", model="schgn")
        gaps = ", not swept" if buttons("Train the rest of the grid").count() else ""
        yield f"Tune: levels{gaps}", keys(slider.first, *every_way, "Left", "Left")
        yield f"Tune: SCHGN's α{gaps}", keys(slider.last, *every_way)
    if "bcpmlp" in models:
        visit("tune", model="bcpmlp", alpha="0.5")
        yield "Tune: fusion α", keys(slider, *["Right"] * 6)
    visit("audit", section="findings")
    yield "Audit: rule", options(tab, "Group by")
    visit("audit", section="findings")
    yield "Audit: attribute", options(tab, "Attribute")
    yield "Audit: section", clicks(page.locator(".st-key-url-section button"), 7) * 2
    visit("audit", section="group")
    others = page.locator('.st-key-url-group button[aria-checked="false"]')
    yield "Audit: group", clicks(others, 2) * 3
    if data.attributes:
        visit("audit", section="fix", strength="0.5")
        yield "Audit: strength", keys(slider.first, *["Right"] * 5)
        yield "Audit: nudge", keys(slider.last, *["Left"] * 5)
    visit("compare")
    yield "Compare: metric", options(tab, "Metric")
    yield "Compare: tabs", clicks(page.get_by_role("tab"), 8)[1:]
    visit("data", tab="Browse")
    yield "Data: another page of recipes", [buttons("Next page").click] * 5


def memory(url: str, server: psutil.Process, name: str, data: Dataset) -> None:
    """Asks for page after page as a browser does, without drawing them, each for another diner."""
    rng, sizes, times = np.random.default_rng(0), [], []
    with connect(f"ws{url.removeprefix('http')}/_stcore/stream", max_size=None, proxy=None) as socket:
        for step in range(INTERACTIONS):
            user = rng.integers(data.n_users)
            unseen = np.setdiff1d(np.arange(data.n_items), row_of(data.seen, user))
            item = data.items["item_id"].iloc[rng.choice(unseen)]
            views = [
                *((page, {"recipe": item}) for page in PAGES),
                ("recipe", {"dish": item}),
                ("what_if", {"add": item}),
                ("what_if", {"ask": "recipe", "recipe": item, "kcal": step}),
                ("audit", {"section": "fix", "strength": f"{rng.integers(21) / 20:g}"}),
            ]
            page, params = views[step % len(views)]
            query = urlencode({"data": name, "diner": data.users["user_id"].iloc[user], **params})
            started = time.perf_counter()
            socket.send(
                BackMsg(
                    rerun_script={"page_name": page.replace("home", ""), "query_string": query}
                ).SerializeToString()
            )
            while (message := ForwardMsg.FromString(socket.recv(decode=False))).WhichOneof(
                "type"
            ) != "script_finished":
                assert not message.delta.new_element.HasField("exception"), (page, query)
            times.append(time.perf_counter() - started)
            if (step + 1) % 100 == 0:
                sizes.append(f"{server.memory_info().rss / 1e9:.2f}")
    report(f"{INTERACTIONS} views, the server's time", times)
    print(f"The server's memory after each hundred: {', '.join(sizes)} GB")


def sessions(browser: Browser, url: str, name: str, data: Dataset) -> None:
    """Each opens its own diner; all then follow the menu at once, whose links name nobody."""
    diners = data.users["user_id"].sample(SESSIONS, random_state=0).tolist()
    tabs = [Tab(browser.new_page(), url) for _ in diners]
    for tab, diner in zip(tabs, diners, strict=True):
        tab.page.goto(f"{url}/diner?{urlencode({'data': name, 'diner': diner})}", wait_until="commit")
    for tab in tabs:
        tab.settle()
    for title in ("What if", "Diner"):
        for tab in tabs:
            tab.page.get_by_test_id("stTopNavLink").filter(has_text=title).dispatch_event("click")
        for tab, diner in zip(tabs, diners, strict=True):
            tab.page.get_by_role("heading", name=title, exact=True).wait_for()
            assert re.search(rf"[Dd]iner {re.escape(diner)}\s", tab.settle().text)
            assert tab.params["diner"] == diner
    print(f"{SESSIONS} sessions at once: no error, and each kept its own diner over three pages")


@contextmanager
def launched(browser: Browser, home: Path, label: str, command: Sequence[str] = STREAMLIT) -> Iterator[Tab]:
    started = time.perf_counter()
    with serve(home, command) as url, new_tab(browser, url) as tab:
        listening = time.perf_counter() - started
        print(f"{label:34}{listening + timed(tab, partial(tab.page.goto, url)):8.2f}")
        yield tab


def main(name: str = "demo") -> None:
    workspace = Workspace()
    data, models = workspace.dataset(name), {found.spec.model for found in workspace.checkpoints(name)}
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[LOOPBACK_ONLY])
        (empty := Path(folder, "empty.py")).write_text(EMPTY_PAGE)
        print(f"{f'Seconds, on {name}':34}{'first':>8}{'median':>8}{'slowest':>8}")
        private = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
        with launched(
            browser, workspace.home, "Empty page: launch", (*STREAMLIT[:-1], str(empty), *private)
        ) as tab:
            report("Empty page: button", [timed(tab, tab.page.get_by_text("Button").click) for _ in range(6)])
            report(
                "Empty page: slider",
                [timed(tab, move) for move in keys(tab.page.get_by_role("slider"), *["Right"] * 6)],
            )
        with launched(browser, workspace.home, "Launch to Home, on the demo") as tab:
            server = next(child for child in psutil.Process().children() if STREAMLIT[-1] in child.cmdline())
            tab.open("data", data=name)
            menu = {
                title: tab.page.get_by_test_id("stTopNavLink").filter(has_text=title)
                for title, *_ in PAGES.values()
            }
            rounds = [[timed(tab, link.click) for link in menu.values()] for _ in range(4)]
            for title, times in zip(menu, zip(*rounds, strict=True), strict=True):
                report(f"Open {title}", times)
            every: list[float] = []
            for label, moves in controls(tab, data, models):
                every += report(label, [timed(tab, move) for move in moves]) if len(moves) > 1 else []
            print(f"{'All controls':42}{statistics.median(every):8.2f}{max(every):8.2f}")
            memory(tab.url, server, name, data)
            sessions(browser, tab.url, name, data)
            print(f"The server's memory with them: {server.memory_info().rss / 1e9:.2f} GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
