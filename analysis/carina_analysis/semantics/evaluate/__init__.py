"""The evaluator: one pass over a unit, which checks it and records its Facts."""
