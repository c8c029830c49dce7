"""The command line. `main` is the entry, `commands` has one module per command, `formats` prints reports."""
