"""The Python API: what the command line and the pages ask. It finds, computes once and caches."""
