"""The syntax layer, which turns text into lossless trees. It knows no names and no types."""
