"""The sources as a git commit has them. Nothing here writes to a repository."""
