"""Generates the `aws` provider's schemas from botocore's models."""
