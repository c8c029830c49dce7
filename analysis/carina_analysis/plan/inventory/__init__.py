"""What there is to compare: the declarations, their dependencies, and the rows of the state."""
