"""What is said of the code under the cursor."""
