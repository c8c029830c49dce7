"""Declarations and state in, a Plan out. `planner` has the steps in order, and `model` the result. No IO."""
