"""Running a check on all cores, with the result that one process gives."""
