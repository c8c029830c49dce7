"""The walk through each kind of statement, and the evaluator that ties the walks together."""
