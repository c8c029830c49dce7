"""A long, random editing session against the real server."""
