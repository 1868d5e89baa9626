"""Data: what is in this data set, and how do I bring my own?"""

from dashboard.components.errors import guarded
from dashboard.data import browse, export, fetch, lists, overview, own
from dashboard.state import selection
from dashboard.state.widgets import tabs

# A data set that is unknown or damaged must not close the way to importing or deleting it.
context = None
with guarded():
    overview.headline(context := selection.context())
label, tab = tabs("tab", ("Profile", "Browse", "Import", "Fetch", "Lists", "Export"))
with tab:
    if label == "Profile":
        overview.show()
    elif label == "Import":
        own.show()
    elif label == "Fetch":
        fetch.show()
    elif context:
        {"Browse": browse, "Lists": lists, "Export": export}[label].show(context)
