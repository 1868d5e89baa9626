PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install -e
MODULES := engine, streamlit, altair, pandas, pyarrow, sklearn, torch

SUPPORTED := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
# Too quick to notice, since it imports none of them.
PRESENT := $(BIN)/python -I -c \
	'from importlib.util import find_spec; [find_spec(name).origin.strip() for name in "$(MODULES)".split(", ")]' 2>/dev/null
WORKING := $(BIN)/python -I -c 'import $(MODULES)'

.PHONY: run test lint settings environment

run: environment
	$(BIN)/python -m engine.cli app

test lint: EXTRA := [dev]

# One process to a core. A file's tests stay together, since they share trained models and servers.
test: environment
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: environment
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

settings:
	cp .streamlit/config.toml dashboard/.streamlit/config.toml

# Installs what is missing. Only a .venv that cannot work is made anew, so a failed download costs nothing.
environment:
	@set -e; \
	if [ ".venv/installed$(EXTRA)" -nt pyproject.toml ] && $(PRESENT); then exit; fi; \
	renew() { \
		$(PYTHON) $(SUPPORTED) || { echo "Palate needs Python 3.11 or later. Name one: make PYTHON=python3.13" >&2; exit 1; }; \
		echo "Making a new .venv"; $(PYTHON) -m venv --clear .venv; new=1; \
	}; \
	new=; { $(BIN)/python $(SUPPORTED) && $(BIN)/pip --version; } >/dev/null 2>&1 || renew; \
	installed=1; $(INSTALL) ".$(EXTRA)" || installed=; \
	if [ -z "$$new" ] && ! $(WORKING) 2>/dev/null; then renew; $(INSTALL) ".$(EXTRA)"; installed=1; fi; \
	[ -n "$$installed" ]; $(WORKING); touch .venv/installed ".venv/installed$(EXTRA)"
