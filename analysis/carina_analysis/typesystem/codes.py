"""Every diagnostic code with its usual severity. Codes are stable: users write them in settings and comments."""

from enum import StrEnum


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    HINT = "hint"


_CODES = {
    Severity.ERROR: """
        syntax-error limit-exceeded unreadable-file schema-decode

        duplicate-declaration misplaced-declaration misplaced-block undefined-name cyclic-binding dependency-cycle
        absent-binding invalid-index empty-interpolation invalid-iterable invalid-condition missing-else
        unknown-function invalid-function recursive-function argument-count evaluation-failed
        invalid-source import-cycle unknown-module missing-argument unknown-argument uninferable-export
        invalid-provider unknown-provider-instance invalid-directive invalid-dependency invalid-wait
        invalid-state-block empty-prefix identity-collision

        type-mismatch identity-mismatch missing-identity constraint-violation nullable-value handle-as-value
        function-as-value invalid-enum-value quoted-enum enum-shadowed
        unknown-attribute missing-attribute read-only-attribute exclusive-attributes conflicting-attributes
        block-not-allowed tags-shape unknown-resource-type wrong-resource-kind
        validation-failed require-failed missing-wait unknown-type invalid-type invalid-pattern
    """,
    Severity.WARNING: """
        invalid-setting state-unreadable plugin-unusable

        unproven-identity unproven-refinement resource-type-as-id secret-exposed secret-in-interpolation
        uncovered-wait unset-write-only not-portable region-namespace ignored-directive

        single-quoted-interpolation unused-variable unused-binding repeated-dependency redundant-dependency
        duplicate-key mixed-tag-keys
    """,
    Severity.INFO: "prefer-pipe naming unreleased-type plugin-missing",
    Severity.HINT: "prefer-blocks",
}

SEVERITIES = {code: severity for severity, codes in _CODES.items() for code in codes.split()}
UNNECESSARY = frozenset({"unused-variable", "unused-binding", "repeated-dependency", "redundant-dependency"})
"""Findings on text that could go, which editors fade."""
