"""Which units are checked, in what order, and when a result can be kept."""
