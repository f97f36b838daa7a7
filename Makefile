PYTHON ?= python3
BIN := .venv/bin
# One more than the cores, since many tests wait on a bot.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() + 1, 8))')
# Debian 12's own Python is 3.11.2, whose regular expressions match differently from later ones.
SYSTEM_PYTHON ?= /usr/bin/python3
READER_TESTS := tests/proxy/protocol/test_framing.py tests/proxy/players/uci/test_lines.py \
	tests/engine/files tests/engine/games/hexwar/test_rule_files.py \
	tests/engine/triggers/test_language.py tests/admin/grading/test_own_cases.py

.PHONY: install demo test test-system-python lint bench

install: .venv/installed

demo: .venv/installed
	$(BIN)/referee demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n $(WORKERS) --dist loadfile --no-loadscope-reorder

test-system-python: .venv/system/installed
	.venv/system/bin/pytest -q $(READER_TESTS)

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

.venv/system/installed: pyproject.toml
	$(SYSTEM_PYTHON) -m venv .venv/system
	.venv/system/bin/pip install --quiet --disable-pip-version-check --no-compile \
		--editable . pytest pytest-timeout
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Referee needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
