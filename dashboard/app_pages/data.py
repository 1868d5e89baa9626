"""Data: what is in this data set, and how do I bring my own?"""

from dashboard.components.errors import guarded
from dashboard.data import browse, fetch, overview, own
from dashboard.state import selection
from dashboard.state.widgets import tabs

# A data set that is unknown or damaged must not close the way to importing or deleting it.
context = None
with guarded():
    overview.headline(context := selection.context())
label, tab = tabs("tab", ("Profile", "Browse", "Import", "Fetch"))
with tab:
    if label == "Profile":
        overview.show()
    elif label == "Browse":
        if context:
            browse.show(context)
    elif label == "Import":
        own.show()
    else:
        fetch.show()
