"""The proof that an edit does no harm: it adds no error, and changes no plan other than by moves.

A refactoring describes its change as an `Edit`, opens a `Trial` of it, and hands that to `proof.prove`.
"""
