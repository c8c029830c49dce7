"""What an editor draws in and between the lines."""
