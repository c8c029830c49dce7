"""How that differs from the state."""
