"""Renaming a declaration with all its uses. The `proof` package checks the result and adds the `moved` blocks."""
