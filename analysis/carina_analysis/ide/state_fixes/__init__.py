"""Fixes that add or remove state blocks. They come from plans, and are proven by planning again."""
