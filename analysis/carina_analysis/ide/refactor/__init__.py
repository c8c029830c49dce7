"""Refactorings: changes to the shape of the sources that leave the infrastructure as it is.

An offer looks at a `Selection` and lists `Refactoring`s at once. Only the chosen one is built, and goes to the proof.
"""
