"""The data that a pass over a unit reads and records. It holds no logic of evaluation."""
