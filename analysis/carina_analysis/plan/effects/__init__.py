"""What is to be done about the differences, and in which order."""
