"""What would fit in a place: the search that completion and the fixes share."""
