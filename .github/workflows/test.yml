name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      PYTHONUTF8: "1" # The tests write their files with the default encoding.
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # The tests look for carina-ls beside Python, where on Windows only a virtual environment has it.
      - name: Install
        env:
          SCRIPTS: ${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}
        run: |
          python -m venv .venv
          ".venv/$SCRIPTS/python" -m pip install --prefer-binary --editable '.[dev,s3]'
          echo "$GITHUB_WORKSPACE/.venv/$SCRIPTS" >> "$GITHUB_PATH"
      - run: pytest

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: make lint check-wheels check-vscode
