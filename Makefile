PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
VSCODE = editors/vscode
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint bench vsix check-vscode test-editors

demo: $(VENV)/.installed
	$(BIN)/carina-ls check --strict --unchecked examples/clean
	@echo
	@echo 'The next project has mistakes on purpose, so its exit status should be 1.'
	$(BIN)/carina-ls check examples/faulty; test $$? -eq 1

test: $(VENV)/.installed-dev
	$(BIN)/pytest

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed
	$(BIN)/python -m compileall -q analysis server
	$(BIN)/python -m tools.bench

vsix: $(VSCODE)/node_modules/.installed | $(BIN)/pip
	rm -rf $(VSCODE)/dist
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir $(VSCODE)/dist .
	cd $(VSCODE) && npm run --silent package

check-vscode: $(VSCODE)/node_modules/.installed
	cd $(VSCODE) && npm run --silent lint && npm test --silent

test-editors: vsix $(VENV)/.installed-dev
	tests/editors/run

$(VSCODE)/node_modules/.installed: $(VSCODE)/package.json
	cd $(VSCODE) && npm install --ignore-scripts
	@touch $@

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) --editable '.[dev,s3]'
	@touch $@ $(VENV)/.installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
