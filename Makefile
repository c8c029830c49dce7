PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
VSCODE = editors/vscode
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint bench vsix vsix-universal test-package check-wheels check-workflows check-vscode test-editors

# The packages are built in one folder.
.NOTPARALLEL:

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

vsix: $(VSCODE)/node_modules/.installed | $(BIN)/uv
	$(BIN)/python -m tools.package

vsix-universal: $(VSCODE)/node_modules/.installed | $(BIN)/uv
	$(BIN)/python -m tools.package --universal

test-package: vsix $(VENV)/.installed-dev
	$(BIN)/pytest tests/package/smoke.py

check-wheels: | $(BIN)/uv
	$(BIN)/python -m tools.package.wheels

check-workflows: $(VENV)/actionlint/bin/actionlint
	PATH="$(abspath $(<D)):$$PATH" actionlint

check-vscode: $(VSCODE)/node_modules/.installed
	cd $(VSCODE) && npm run --silent lint && npm test --silent

test-editors: vsix vsix-universal $(VENV)/.installed-dev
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

$(BIN)/uv: | $(BIN)/pip
	$(INSTALL) 'uv>=0.9'

$(VENV)/actionlint/bin/actionlint: | $(BIN)/pip
	micromamba create --quiet --yes --prefix $(abspath $(VENV))/actionlint --channel conda-forge actionlint shellcheck

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
