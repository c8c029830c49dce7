"""Probable moves: resources that the plan destroys under one name and creates under another."""
