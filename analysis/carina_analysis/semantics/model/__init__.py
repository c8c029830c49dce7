"""What a pass reads and records: units, queries, Facts and declarations."""
