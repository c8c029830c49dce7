# Builds and tries every package. For a tag, it also attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  self-contained:
    name: ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program needs the glibc that it was built with. AlmaLinux 8 has 2.28, which VS Code needs too.
          - { platform: linux-x64, runner: ubuntu-24.04, container: "almalinux:8" }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, container: "almalinux:8" }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
          - { platform: win32-arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    steps:
      - name: Set up the container
        if: matrix.container
        run: |
          dnf install --assumeyes binutils git python3.12 python3.12-pip
          python3.12 -m venv /opt/python
          echo /opt/python/bin >> "$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: python -m pip install --prefer-binary --editable '.[package]'
      - run: npm install --ignore-scripts
        working-directory: editors/vscode
      - run: python -m tools.package
      - run: python -m pytest tests/package/smoke.py
      - run: cp editors/vscode/carina-ls.vsix 'dist/carina-ls-${{ matrix.platform }}.vsix'
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: dist/carina-ls-${{ matrix.platform }}.*

  universal:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: make check-wheels vsix-universal
      - uses: actions/upload-artifact@v5
        with:
          name: universal
          path: editors/vscode/carina-ls-universal.vsix

  release:
    if: github.ref_type == 'tag'
    needs: [self-contained, universal]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum carina-ls-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes carina-ls-* SHA256SUMS
