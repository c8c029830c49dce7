"""Builds the packages that users install: the self-contained program and the VS Code extension."""
