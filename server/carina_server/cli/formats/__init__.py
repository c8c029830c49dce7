"""The forms in which `check` prints a report."""
