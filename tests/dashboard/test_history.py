"""One action makes one history entry, and Back, Forward and a reload restore exactly that view."""

import pytest

CHOSEN = '[aria-checked="true"], [aria-selected="true"], [aria-pressed="true"], [data-tag]'
DINER = {"data": "awkward", "model": "ease", "diner": "5"}


def button(name, role="button", nth=0):
    return lambda page: page.get_by_test_id("stMain").get_by_role(role, name=name).nth(nth).click()


def menu(name):
    return lambda page: page.get_by_test_id("stTopNavLink").filter(has_text=name).click()


def select(label, option):
    def act(page):
        page.get_by_role("combobox", name=label, exact=True).click()
        page.get_by_role("option", name=option).first.click()

    return act


def typed(label, text):
    def act(page):
        page.get_by_label(label).first.fill(text)
        page.get_by_label(label).first.press("Enter")

    return act


def slide(page):
    """Each press reaches the URL before the next. The keys' clock stands still, however slow the machine."""
    page.evaluate("Object.defineProperty(KeyboardEvent.prototype, 'timeStamp', {value: 1}), null")
    page.get_by_role("slider").first.focus()
    for _ in range(3):
        with page.expect_navigation():
            page.keyboard.press("ArrowRight")


def draw_from_popover(page):
    button("Diner 5")(page)
    page.get_by_role("button", name="Anyone").click()


# A page, and the kinds of control that are then used one after the other.
WALKS = {
    "diner": {
        "card": button("Explain", nth=2),
        "segmented control": button("20", "radio"),
        "button that clears several parameters": button("Anyone"),
        "select box": select("Model", "Popularity"),
        "link to another page": button("Ask what if", "link"),
        "menu": menu("Data"),
        "tab": button("Browse", "tab"),
        "pagination": button("Next page"),
        "text box": typed("Search recipes", "Dish 4"),
    },
    "what_if?ask=recipe": {
        "slider, by keyboard": slide,
        "number box": typed("typed", "500"),
        "button in a popover": draw_from_popover,
        "menu": menu("Audit"),
        "button on a page of sections": button("Try the fix"),
    },
    "what_if?ask=limits": {
        "pill": button("vegan"),
        "second pill": button("vegetarian"),
        "pill, turned off": button("vegan"),
        "menu": menu("Audit"),
        "toggle": lambda page: page.get_by_text("Estimated kcal").click(),
        "data set": select("Data set", "demo"),
        "menu again": menu("Compare"),
        "multiselect": button("Remove"),
    },
}


def view(tab):
    """The address, the words on the page, and what each control shows."""
    main = tab.settle().page.get_by_test_id("stMain")
    values = main.locator("input").evaluate_all("all => all.map(one => [one.value, one.checked])")
    chosen = main.locator(CHOSEN).all_inner_texts()
    words = main.locator(
        ".stHtml, .stMarkdown, .pl-pick"
    ).all_inner_texts()  # Charts are drawn a moment later.
    return [tab.page.url.partition("?")[0], tab.params, values, chosen, *words]


@pytest.mark.parametrize("start", WALKS)
def test_each_action_is_one_entry_that_back_forward_and_a_reload_restore(stocked, tab, start):
    path, _, ask = start.partition("?ask=")
    page = tab.open(path, **DINER | ({"ask": ask, "model": "schgn"} if ask else {})).page
    views = [view(tab)]
    for kind, act in WALKS[start].items():
        entries = page.evaluate("history.length")
        act(page)
        views.append(view(tab))
        assert views[-1] != views[-2] and page.evaluate("history.length") == entries + 1, kind
    for earlier in reversed(views[:-1]):
        page.go_back()
        assert view(tab) == earlier
    for later in views[1:3]:
        page.go_forward()
        assert view(tab) == later
    page.reload()
    assert view(tab) == views[2]


def test_a_timer_that_fires_while_a_page_is_drawn_does_not_undo_the_action(stocked, tab):
    """The timer's message holds the controls as they were, so one from before the action stands in for it."""
    page = tab.open("what_if", **DINER).page
    page.evaluate("""() => {
        const {send} = WebSocket.prototype;
        WebSocket.prototype.send = function (frame) { window.socket = this; send.call(this, frame) };
    }""")
    timer = tab.click("Be a new diner", "radio").timer_frame()
    page.go_back()
    before = view(tab)
    page.evaluate("frame => socket.send(new Uint8Array(frame))", list(timer))
    tab.timer_frame()
    assert view(tab) == before
    assert tab.click("Be a new diner", "radio").params["ask"] == "new"


def test_a_pages_defaults_reach_the_url_without_an_entry(stocked, tab):
    page = tab.open("data", data="films").page
    entries = page.evaluate("history.length")
    assert set(tab.open("diner", data="films").params) == {"data", "model", "diner"}
    assert page.evaluate("history.length") == entries + 1
