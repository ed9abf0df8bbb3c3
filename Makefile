PYTHON ?= python3
BIN := .venv/bin
APP := .venv/.app
TOOLS := .venv/.tools
INSTALL := $(BIN)/python -m pip install --constraint requirements.lock
PINS := pyproject.toml requirements.txt requirements.lock

.PHONY: run classroom test test-install test-newest lint bench lock

# Extra options go in ARGS, as in: make run ARGS="--server.port 9000"
run: $(APP)
	$(BIN)/python -m nbcore.cli $(ARGS)

classroom: $(APP)
	$(BIN)/python -m nbcore.cli --classroom $(ARGS)

test: $(TOOLS)
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# Starts the app as the README says, from a wheel and from a git URL. It downloads the libraries.
test-install: $(TOOLS)
	$(BIN)/python -m pytest -m install $(ARGS)

# The core's tests with nothing pinned, as in: make test-newest PYTHON=python3.15
test-newest: $(TOOLS)
	$(BIN)/uv venv --quiet --clear --python $(PYTHON) .venv/newest
	$(BIN)/uv pip install --quiet --python .venv/newest --editable ".[core-tests]"
	.venv/newest/bin/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
		--ignore tests/app --ignore tests/browser --ignore tests/test_packaging.py $(ARGS)

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(TOOLS)
	$(BIN)/python -m benchmarks $(ARGS)

# Keeps the versions that still fit. To move them all: make lock ARGS=--upgrade
lock: $(BIN)/pip
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --output-file requirements.lock \
		pyproject.toml --extra dev $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Python 3.11 or later is needed. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(APP): $(PINS) | $(BIN)/pip
	$(INSTALL) .
	rm -f $(TOOLS)
	touch $@

$(TOOLS): $(PINS) | $(BIN)/pip
	$(INSTALL) --editable ".[dev]"
	touch $(APP) $@
