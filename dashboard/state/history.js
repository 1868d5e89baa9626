// Runs whenever a page is drawn. Streamlit's sanitiser drops a script in which a less-than sign opens a tag.
(() => {
  // Key presses on a slider with many stops are one move, unless they are PAUSE milliseconds apart.
  const MANY_STOPS = 12;
  const PAUSE = 1500;
  // When one of these parameters changes, its answer is brought into view.
  const ANSWERS = { tour: ".st-key-pl-header", diner: ".pl-answer", recipe: ".pl-dish", why: ".pl-dish" };

  if (!window.palateHistory) {
    window.palateHistory = true;
    oneEntryPerAction();
    returnFocusFromPopovers();
  }
  complete(JSON.parse(document.currentScript.dataset.view));

  // The first change of the URL after a click or a key makes an entry. Any further change amends it.
  function oneEntryPerAction() {
    const push = history.pushState.bind(history);
    let acted = true;
    let step = {};
    addEventListener("pointerdown", () => (acted = true), true);
    addEventListener("click", (event) => (acted ||= event.detail === 0), true); // From a screen reader.
    addEventListener("popstate", () => (step = {}));
    addEventListener("keydown", ({ target, timeStamp }) => {
      const slides = target.type === "range" && (target.max - target.min) / target.step > MANY_STOPS;
      acted ||= !slides || target !== step.target || timeStamp - step.timeStamp > PAUSE;
      step = { target, timeStamp };
    }, true);
    history.pushState = (...entry) => {
      const before = new URL(location);
      acted ? push(...entry) : history.replaceState(...entry);
      acted = false;
      reveal(before, new URL(location));
    };
  }

  function reveal(before, after) {
    const name = Object.keys(ANSWERS).find(
      (name) => after.searchParams.has(name) && after.searchParams.get(name) !== before.searchParams.get(name),
    );
    const answer = name && document.querySelector(ANSWERS[name]);
    const { top, bottom } = answer?.getBoundingClientRect() ?? {};
    if (answer && (60 > top || bottom > innerHeight)) answer.scrollIntoView({ block: "center" });
  }

  // A popover that the page closes would leave the focus on the body.
  function returnFocusFromPopovers() {
    let opener; // A selector, since the page may draw the button anew.
    addEventListener("focusin", ({ target }) => {
      const open = document.querySelector('[data-testid="stPopoverButton"][aria-expanded="true"]');
      const key = open?.closest('[class*="st-key-"]')?.className.match(/st-key-\S+/);
      if (!target.closest('[data-testid="stPopoverBody"]')) opener = null;
      else if (key) opener = `.${key} [data-testid="stPopoverButton"][aria-expanded="false"]`;
    });
    new MutationObserver(() => {
      if (opener && document.activeElement === document.body) {
        document.querySelector(opener)?.focus({ preventScroll: true });
      }
    }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-expanded"] });
  }

  // Adds the page's defaults to the URL, unless the browser has moved on to another view.
  function complete({ given, whole }) {
    const url = new URL(location);
    const holds = ([name, values]) => String(url.searchParams.getAll(name)) === String(values);
    if (!Object.entries(given).every(holds)) return;
    for (const [name, [value]] of Object.entries(whole)) if (!(name in given)) url.searchParams.set(name, value);
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  }
})();
