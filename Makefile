PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-browser test-gateways test-model soak bench lint

$(BIN)/holdover: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: $(BIN)/holdover
	$(BIN)/python -m tests.demo

test: $(BIN)/holdover
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4

# Needs Chromium, on the PATH or in $CHROMIUM.
test-browser: $(BIN)/holdover
	$(BIN)/pip install --quiet --editable '.[browser-tests]'
	$(BIN)/pytest -q -m browser

test-gateways: $(BIN)/holdover
	$(BIN)/python -m tests.rig.install
	$(BIN)/pytest -q -m 'gateway and not soak' --durations=15

test-model: $(BIN)/holdover
	$(BIN)/python -m tests.model.install
	$(BIN)/pytest -q -m model

soak: $(BIN)/holdover
	$(BIN)/python -m tests.rig.install
	$(BIN)/pytest -q -m soak -rP

# SAMPLE is a real coding transcript and TALK is LongMemEval; docs/explanation/measurements.md says where to get them.
bench: $(BIN)/holdover
	$(BIN)/python -m benchmarks.latency
	$(BIN)/python -m benchmarks.speed $(if $(SAMPLE),--sample $(SAMPLE)) $(if $(TALK),--talk $(TALK))

lint: $(BIN)/holdover
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
