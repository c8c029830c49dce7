"""Quick fixes: one function for each way to mend a finding."""
