"""A diner's list."""

from dashboard.components import cards
from dashboard.components.start import current_view
from dashboard.components.text import answer

view = current_view()
answer(f"Diner {view.user_id}")
cards.show(view.kitchen, cards.ranked(view.evaluation().lists[0, :10]))
