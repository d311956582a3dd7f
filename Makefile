PYTHON ?= python3
BIN := .venv/bin
PORT ?= 8000

.PHONY: demo test lint install benchmark-tools lock

demo: .venv/.run
	$(BIN)/discovery demo --port $(PORT)

test: lint
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.run

benchmark-tools: .venv/.test
	$(BIN)/uv pip install --python $(BIN)/python --constraint requirements.lock --group benchmarks

lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra all --group test --group benchmarks --universal \
		--python-version 3.11 --no-header --no-annotate --quiet --output-file requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

INSTALL := $(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --constraint requirements.lock

.venv/.run: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/.test: pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --editable ".[all]" --group test
	touch $@ .venv/.run
