"""The rules of IAM's policy language, for every policy document of a resource."""
