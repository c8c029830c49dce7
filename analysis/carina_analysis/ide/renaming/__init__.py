"""Rename, from the check of the new name to the `moved` blocks."""
