"""Makes AWS's constraints within a resource from JSON schemas: those of `cfn-lint`, of `botocore` and of our own."""
