"""One module a feature. Its `register` adds handlers that convert, ask the analysis and convert back."""
