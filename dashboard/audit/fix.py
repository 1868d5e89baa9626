"""The fix: calibration, what it costs, one diner's list before and after, and saving it."""

from dataclasses import replace

import streamlit as st

from dashboard.audit import controls, state
from dashboard.audit.versus import curves
from dashboard.components import cards
from dashboard.components.text import answer, note, plain
from dashboard.safety import read_only
from dashboard.state import selection
from dashboard.state.view import View
from dashboard.state.widgets import bind
from engine.api.types import EVERYONE, Audit, Fix, Group
from engine.api.workspace import Workspace
from engine.errors import PalateError

EXAMPLES = 12
WIDEST_NUDGE = 30


def show(view: View, audit: Audit) -> None:
    fix, group = state.fix(audit), state.group(audit) or EVERYONE
    if audit.calibrated:
        answer(
            f"{view.selected.name} is already calibrated.",
            "To try another fix, choose what it is made from.",
        )
        controls.way_on("Compare it with that", "compare", True, section="versus", versus=None)
        return
    if isinstance(fix, str) or fix.all_too_short:
        answer(fix if isinstance(fix, str) else fix.sentence())
        return
    too_small = group not in fix.groups
    if too_small:
        note(f"{group.subject} are too few to judge, so these are everyone’s figures.")
    shown = EVERYONE if too_small else group
    answer(fix.sentence(shown), " ".join([fix.by_group(shown), *fix.notes]).strip())
    left, right = st.columns([1, 1.1], gap="medium")
    with left:
        _sliders(fix)
        controls.group(shown, [EVERYONE, *audit.judged], "fix")
        _tiles(fix, shown)
        if not read_only():
            _save(view, fix)
    with right:
        curves(audit, fix)
        note(fix.how)
    _lists(view, fix, group)
    if not fix.calibration.nudge:
        state.prepare_strengths(audit, fix.strength)


def _sliders(fix: Fix) -> None:
    label, nudge = plain(fix.audit.attribute.label), fix.calibration.nudge
    reach = float(max(WIDEST_NUDGE, abs(nudge)))
    strength, nudging = st.columns(2, gap="medium")
    strength.slider(
        "Strength of the fix",
        0.0,
        1.0,
        step=0.05,
        help="At 0 the lists stay as they are. At 1 they aim at what each diner is forecast to choose.",
        **bind("strength", fix.strength, section="fix"),
    )
    nudging.slider(
        f"Nudge {label}",
        -reach,
        reach,
        step=1.0,
        format="%+g%%",
        help="Aim away from the forecast on purpose. −10% offers a tenth less than each diner would choose.",
        **bind("nudge", nudge, lambda value: value or None, section="fix"),
    )


def _tiles(fix: Fix, group: Group) -> None:
    """Everyone's gap can be 0 while two groups' cancel, so it gives way to those of the widest two."""
    audit, words = fix.audit, fix.audit.words
    gap, *others = fix.compared[:3]
    gaps = fix.widest[:2] if group is EVERYONE and fix.widest and not fix.calibration.nudge else [group]
    tiles = [(f"Gap: {one.label}", gap, one) for one in gaps] + [
        (words[name].label, name, group) for name in others
    ]
    with st.grid(2, min_column_width=200):
        for label, name, whose in tiles:
            effect = fix.changes(whose)[name]
            interval = f"The change’s 95% interval is {words.span(name, effect.difference, signed=True)}."
            unit = f" {audit.attribute.unit}" if name == gap else ""
            st.metric(
                plain(label),
                plain(f"{words.figure(name, effect.before)} → {words.figure(name, effect.after)}{unit}"),
                help=plain(f"{words[name].tooltip} {interval}"),
                border=True,
            )


def _save(view: View, fix: Fix) -> None:
    base, calibration = view.selected, fix.calibration
    nudge = f" at {calibration.nudge:+g}% {fix.audit.attribute.label[:20]}"
    suggested = base.name[:30] + (
        nudge if calibration.nudge else f" with {fix.audit.attribute.label[:20]} fixed"
    )
    with (
        st.popover("Save as a recommender", type="primary", icon=":material/save:"),
        st.form("audit-save", border=False),
    ):
        label = st.text_input("Its name", suggested, max_chars=64)
        note("It will serve lists, and appear on Diner and Compare.")
        if not st.form_submit_button("Save", type="primary"):
            return
        try:
            settings = calibration.attribute, calibration.strength, calibration.nudge, calibration.estimated
            saved = Workspace().calibrate(view.context.name, base.key, label.strip(), *settings, base.alpha)
        except PalateError as error:
            st.error(plain(error))
            return
    st.toast(plain(f"Saved as {saved.label}."))
    selection.choose(section="versus", versus=saved.key)
    st.rerun()


def _lists(view: View, fix: Fix, group: Group) -> None:
    audit, examples = fix.audit, fix.examples(group, EXAMPLES).tolist()
    if not examples:
        return
    audited = view.chosen is not None and view.user in audit.measures.evaluation.users
    user, ids = view.user if audited else examples[0], view.data.users["user_id"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("One diner, before and after", anchor=False, width="content")
        st.selectbox(
            "Diner",
            ids.iloc[[*examples, user]].unique().tolist(),
            format_func="Diner {}".format,
            label_visibility="collapsed",
            width=220,
            **bind("diner", ids.iloc[user]),
        )
    example, attribute = fix.example(user), audit.attribute
    note(
        f"Their history averages {attribute.amount(example.history)} a dish, the fix aims at "
        f"{attribute.amount(example.aim)}, and they went on to choose {attribute.amount(example.chosen)}. "
        "The menu offers the diners whose lists stray furthest from their forecast."
    )

    def marked(card: cards.Card) -> cards.Card:
        value = (
            ""
            if attribute.is_calories
            else f"{attribute.amount(attribute.values[card.item])} {attribute.label}"
        )
        return replace(
            card, note=" · ".join(filter(None, [value, cards.HIT * (card.item in example.hits)])) or card.note
        )

    lists = cards.changed(example.before.tolist(), example.after.tolist())
    titles = (
        f"Before: {attribute.amount(example.mean_before)} a dish",
        f"After: {attribute.amount(example.mean_after)} a dish",
    )
    cards.side_by_side(
        view.context, [(title, list(map(marked, one))) for title, one in zip(titles, lists, strict=True)]
    )
