# Python 3.14 comes first, since python-crfsuite has no wheel for 3.15.
# Choose another with `make PYTHON=...`.
PYTHON ?= $(shell for python in python3.14 python3; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 14))' 2>/dev/null \
	&& echo $$python && break; done)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint clean

demo: $(VENV)/.installed
	$(BIN)/ietool compile && $(BIN)/ietool run
	@echo "Now with no links: the reports are found and grouped, and so are events that the table lacks."
	$(BIN)/ietool run domains/planecrash/discovery.ie

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Results in out/ may hold your edits, so they stay.
clean:
	rm -rf .venv .ietool/cache build dist *.egg-info .mypy_cache .ruff_cache .pytest_cache .hypothesis

$(BIN)/python:
	$(if $(PYTHON),,$(error ietool needs Python 3.14 or later. Install it, or name it with PYTHON=))
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	@echo "Installing ietool in $(VENV). The first time takes a few minutes."
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.installed
