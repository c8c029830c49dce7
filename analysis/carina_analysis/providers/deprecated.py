"""The fields that AWS has deprecated and the providers leave out, wherever a provider's schemas come from."""

from typing import TypeAlias

Successors: TypeAlias = dict[str, str]
"""From a deprecated field of a struct to what is written instead."""

DEPRECATED: dict[str, dict[str, Successors]] = {
    "awscc.s3.Bucket": {
        "Rule": {
            "noncurrent_version_expiration_in_days": "`noncurrent_version_expiration = { noncurrent_days = … }`",
            "noncurrent_version_transition": "`noncurrent_version_transition` blocks",
            "transition": "`transition` blocks",
        }
    }
}
"""By resource type, and then by struct."""
