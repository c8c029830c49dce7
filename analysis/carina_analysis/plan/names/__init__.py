"""The name of each resource, and the row of the state that it stands for."""
