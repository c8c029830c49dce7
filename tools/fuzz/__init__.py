"""Coverage-guided fuzzing of all that reads files. Only `__main__` needs atheris."""
