"""Recommenders behind one interface (`base`), trained by one loop (`trainer`), found by name (`registry`)."""
