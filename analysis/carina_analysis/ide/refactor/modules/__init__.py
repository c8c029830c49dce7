"""The refactorings that move whole statements: into a new module, out of a module, into a module or into a file."""
