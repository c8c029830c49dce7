"""Measures how high completion ranks the references that people have really written."""
