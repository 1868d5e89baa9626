"""One script per page, listed in dashboard/navigation.py."""
