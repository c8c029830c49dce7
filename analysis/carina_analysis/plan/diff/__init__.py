"""How each resource and export differs from the state."""
