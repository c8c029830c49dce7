"""Types, values and the one checker. Knows no syntax."""
