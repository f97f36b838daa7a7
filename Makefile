PYTHON ?= python3
BIN := .venv/bin
# One more than the cores, since many tests wait on a bot.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() + 1, 8))')

.PHONY: install demo test lint bench

install: .venv/installed

demo: .venv/installed
	$(BIN)/referee demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n $(WORKERS) --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m bench

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q referee admin proxy engine
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Referee needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
