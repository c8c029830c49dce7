"""What is said of the code under the cursor, and the markup that it is said in."""
