"""Excluding ingredients, and capping the kcal."""

import streamlit as st

from dashboard.components.text import answer, count, kcal, listed, note
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.what_if import parts
from engine.analysis.diners import commonest_ingredients
from engine.analysis.histogram import calorie_bins
from engine.analysis.search import search_ingredients
from engine.data.dataset import Dataset

EDITS = ("without", "cap")
SUGGESTED = 8
NAMED = 6


def show(view: View) -> None:
    from engine.analysis.whatif import restrict

    data = view.data
    words = [word for word in dict.fromkeys(st.query_params.get_all("without")) if word.strip()]
    covered = {word: list(data.vocabulary[search_ingredients(data, word)]) for word in words}
    cap = selection.number("cap", "The cap", parts.MAX_KCAL)
    everything = view.recommender.ranker.view(view.user)
    limited = restrict(everything, [name for names in covered.values() for name in names], cap)
    before, after = everything.top(parts.K), limited.top(parts.K)
    rules = [f"leaving out {listed(words)}"] if words else []
    rules += [] if cap is None else [f"capping dishes at {kcal(cap)}"]
    if rules:
        left = f"{limited.allowed.sum():,} of {count(everything.allowed.sum(), 'recipe')} are left."
        parts.report(view, " and ".join(rules), before, after, left)
    else:
        question = f"What if diner {view.user_id} avoided an ingredient, or capped their calories?"
        answer(question, "Set a limit to find out.")
    controls, lists = st.columns(parts.COLUMNS, gap="large")
    with controls:
        if data.has_calories:
            st.subheader("Cap the calories", anchor=False)
            top = calorie_bins(data.calories)[-1]
            label = "Most per dish (the far right is no cap)"
            parts.kcal_slider(label, "cap", top if cap is None else cap, top, unset=top)
        if len(data.vocabulary):
            _exclusions(data, covered, commonest_ingredients(data, after, SUGGESTED))
        note("A recipe whose calories or ingredients are unknown is left out too. This is no allergy check.")
    with lists:
        parts.before_and_after(view, before, after if rules else None)


def _exclusions(data: Dataset, covered: dict[str, list[str]], suggested: list[str]) -> None:
    st.subheader("Leave out ingredients", anchor=False)
    st.session_state["excluded"] = list(covered)
    st.multiselect(
        "Ingredients to leave out",
        list(dict.fromkeys([*covered, *parts.ingredient_options(data)])),
        key="excluded",
        on_change=lambda: selection.choose(without=st.session_state["excluded"]),
        accept_new_options=True,
        placeholder="Type any word, such as chicken",
        label_visibility="collapsed",
        select_all=False,
    )
    for word, names in covered.items():
        if not names:
            note(f"No ingredient's name holds “{word}”, so it leaves nothing out.")
        elif names != [word]:
            more = [f"{len(names) - NAMED:,} more"] if len(names) > NAMED else []
            note(f"“{word}” covers {listed(names[:NAMED] + more)}.")
    parts.chips("Common on this list:", suggested, "block", lambda name: selection.toggle("without", name))
