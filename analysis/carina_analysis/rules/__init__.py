"""AWS's own rules: what Carina and its providers accept, and AWS refuses during an apply.

Each family of rules has a file. A rule reads checked values, knows no syntax, and fires only on what is known.
"""
