PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint benchmarks

# Runs every analyzer on the bundled sample.
demo: .venv/installed
	$(BIN)/girsa demo

# Each test process has a PostgreSQL server of its own. It takes whole modules in order, so that
# they build their templates once, and takes over from another process when it has none left.
test: .venv/installed
	$(BIN)/pytest --numprocesses=logical --maxprocesses=4 --dist=worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# CORPUS is the folder of the unpacked development corpus.
benchmarks: .venv/installed
	benchmarks/run "$(CORPUS)"

# uv unpacks torch's several gigabytes in a fraction of pip's time.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -c constraints.txt -e '.[dev]'
	touch $@
