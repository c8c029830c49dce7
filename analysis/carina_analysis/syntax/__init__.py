"""Text to lossless trees. Knows no names and no types."""
