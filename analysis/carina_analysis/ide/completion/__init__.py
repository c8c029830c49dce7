"""What can be written at a position."""
