"""Generates the embedded catalogue. For development only: `python -m tools.catalog`."""
