PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint benchmarks

demo: .venv/installed
	$(BIN)/girsa demo

test: .venv/installed
	$(BIN)/pytest --numprocesses=logical --maxprocesses=4 --dist=worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/installed
	benchmarks/run "$(CORPUS)"

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@
