"""Names, evaluation, flows, obligations and lints. Turns statements into Facts and reads no file."""
