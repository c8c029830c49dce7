"""The incremental engine: it decides which units are checked, in what order, and remembers the results."""
