"""What every stage does with a value: finding its symbols, spelling and hashing it, and showing it."""
