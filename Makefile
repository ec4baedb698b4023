PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-gateways lint

$(BIN)/holdover: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: $(BIN)/holdover
	$(BIN)/python -m tests.demo

test: $(BIN)/holdover
	$(BIN)/pytest -q

test-gateways: $(BIN)/holdover
	$(BIN)/python -m tests.rig.install
	$(BIN)/pytest -q -m 'gateway and not soak' --durations=15

lint: $(BIN)/holdover
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
