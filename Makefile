# Each target sets up what it needs. Pass options as in: make run ARGS="--port 8080"

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test lint bench

run: .venv/.product
	$(BIN)/readinggroup serve $(ARGS)

demo: .venv/.product
	$(BIN)/readinggroup demo $(ARGS)

test: .venv/.tools
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.tools
	$(BIN)/python -m benchmarks.compare $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11, 5) or sys.exit("readinggroup needs Python 3.11.5 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml | $(BIN)/pip
	@echo "Installing readinggroup's libraries into .venv. This takes a minute, once."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.product
