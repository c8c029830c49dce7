"""Editor features as plain data over Facts."""
