"""Every diagnostic code, with its usual severity.

The codes of all layers are listed here, since the checker is the lowest layer that names one. They are stable: users
write them in settings and comments.
"""

from enum import StrEnum
from typing import Self


class Severity(StrEnum):
    """How serious a finding is."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    HINT = "hint"


class Code(StrEnum):
    """A kind of finding. Its value is the name that users see."""

    severity: Severity

    def __new__(cls, name: str, severity: Severity = Severity.ERROR) -> Self:
        code = str.__new__(cls, name)
        code._value_ = name
        code.severity = severity
        return code

    INTERNAL_ERROR = "internal-error"
    SYNTAX_ERROR = "syntax-error"
    LIMIT_EXCEEDED = "limit-exceeded"
    UNREADABLE_FILE = "unreadable-file"
    SCHEMA_DECODE = "schema-decode"
    DUPLICATE_DECLARATION = "duplicate-declaration"
    MISPLACED_DECLARATION = "misplaced-declaration"
    MISPLACED_BLOCK = "misplaced-block"
    UNDEFINED_NAME = "undefined-name"
    CYCLIC_BINDING = "cyclic-binding"
    DEPENDENCY_CYCLE = "dependency-cycle"
    ABSENT_BINDING = "absent-binding"
    INVALID_INDEX = "invalid-index"
    EMPTY_INTERPOLATION = "empty-interpolation"
    INVALID_ITERABLE = "invalid-iterable"
    INVALID_CONDITION = "invalid-condition"
    MISSING_ELSE = "missing-else"
    UNKNOWN_FUNCTION = "unknown-function"
    INVALID_FUNCTION = "invalid-function"
    RECURSIVE_FUNCTION = "recursive-function"
    ARGUMENT_COUNT = "argument-count"
    EVALUATION_FAILED = "evaluation-failed"
    INVALID_SOURCE = "invalid-source"
    IMPORT_CYCLE = "import-cycle"
    UNKNOWN_MODULE = "unknown-module"
    MISSING_ARGUMENT = "missing-argument"
    UNKNOWN_ARGUMENT = "unknown-argument"
    UNINFERABLE_EXPORT = "uninferable-export"
    INVALID_BACKEND = "invalid-backend"
    INVALID_PROVIDER = "invalid-provider"
    UNKNOWN_PROVIDER_INSTANCE = "unknown-provider-instance"
    INVALID_DIRECTIVE = "invalid-directive"
    INVALID_DEPENDENCY = "invalid-dependency"
    INVALID_WAIT = "invalid-wait"
    INVALID_STATE_BLOCK = "invalid-state-block"
    EMPTY_PREFIX = "empty-prefix"
    IDENTITY_COLLISION = "identity-collision"
    TYPE_MISMATCH = "type-mismatch"
    IDENTITY_MISMATCH = "identity-mismatch"
    MISSING_IDENTITY = "missing-identity"
    CONSTRAINT_VIOLATION = "constraint-violation"
    NULLABLE_VALUE = "nullable-value"
    HANDLE_AS_VALUE = "handle-as-value"
    FUNCTION_AS_VALUE = "function-as-value"
    INVALID_ENUM_VALUE = "invalid-enum-value"
    QUOTED_ENUM = "quoted-enum"
    ENUM_SHADOWED = "enum-shadowed"
    UNKNOWN_ATTRIBUTE = "unknown-attribute"
    MISSING_ATTRIBUTE = "missing-attribute"
    READ_ONLY_ATTRIBUTE = "read-only-attribute"
    EXCLUSIVE_ATTRIBUTES = "exclusive-attributes"
    CONFLICTING_ATTRIBUTES = "conflicting-attributes"
    BLOCK_NOT_ALLOWED = "block-not-allowed"
    TAGS_SHAPE = "tags-shape"
    UNKNOWN_RESOURCE_TYPE = "unknown-resource-type"
    WRONG_RESOURCE_KIND = "wrong-resource-kind"
    VALIDATION_FAILED = "validation-failed"
    REQUIRE_FAILED = "require-failed"
    MISSING_WAIT = "missing-wait"
    UNKNOWN_TYPE = "unknown-type"
    INVALID_TYPE = "invalid-type"
    INVALID_PATTERN = "invalid-pattern"

    INVALID_SETTING = "invalid-setting", Severity.WARNING
    STATE_UNREADABLE = "state-unreadable", Severity.WARNING
    PLUGIN_UNUSABLE = "plugin-unusable", Severity.WARNING
    UNPROVEN_IDENTITY = "unproven-identity", Severity.WARNING
    WRONG_KIND = "wrong-kind", Severity.WARNING
    UNPROVEN_REFINEMENT = "unproven-refinement", Severity.WARNING
    RESOURCE_TYPE_AS_ID = "resource-type-as-id", Severity.WARNING
    UNKNOWN_ACTION = "unknown-action", Severity.WARNING
    INAPPLICABLE_ACTION = "inapplicable-action", Severity.WARNING
    UNKNOWN_PRINCIPAL = "unknown-principal", Severity.WARNING
    MALFORMED_POLICY = "malformed-policy", Severity.WARNING
    POLICY_TOO_LARGE = "policy-too-large", Severity.WARNING
    UNTRUSTED_SERVICE = "untrusted-service", Severity.WARNING
    SECRET_EXPOSED = "secret-exposed", Severity.WARNING
    SECRET_IN_INTERPOLATION = "secret-in-interpolation", Severity.WARNING
    UNCOVERED_WAIT = "uncovered-wait", Severity.WARNING
    UNSET_WRITE_ONLY = "unset-write-only", Severity.WARNING
    NOT_PORTABLE = "not-portable", Severity.WARNING
    REGION_NAMESPACE = "region-namespace", Severity.WARNING
    IGNORED_DIRECTIVE = "ignored-directive", Severity.WARNING
    SINGLE_QUOTED_INTERPOLATION = "single-quoted-interpolation", Severity.WARNING
    UNUSED_VARIABLE = "unused-variable", Severity.WARNING
    REPEATED_DEPENDENCY = "repeated-dependency", Severity.WARNING
    REDUNDANT_DEPENDENCY = "redundant-dependency", Severity.WARNING
    DUPLICATE_KEY = "duplicate-key", Severity.WARNING
    REFUSED_COMBINATION = "refused-combination", Severity.WARNING
    REFUSED_VALUE = "refused-value", Severity.WARNING
    PROBABLE_MOVE = "probable-move", Severity.WARNING
    MIXED_TAG_KEYS = "mixed-tag-keys", Severity.WARNING

    CIDR_SIZE = "cidr-size", Severity.WARNING
    CIDR_OUTSIDE_VPC = "cidr-outside-vpc", Severity.WARNING
    CIDR_OVERLAP = "cidr-overlap", Severity.WARNING
    WRONG_ZONE = "wrong-zone", Severity.WARNING
    MIXED_VPCS = "mixed-vpcs", Severity.WARNING
    DUPLICATE_RESOURCE = "duplicate-resource", Severity.WARNING
    UNDECLARED_TARGET = "undeclared-target", Severity.WARNING
    STILL_DECLARED = "still-declared", Severity.WARNING
    WRONG_IMPORT_ID = "wrong-import-id", Severity.WARNING

    PREFER_PIPE = "prefer-pipe", Severity.INFO
    NAMING = "naming", Severity.INFO
    UNLISTED_ACTION = "unlisted-action", Severity.INFO
    UNRELEASED_TYPE = "unreleased-type", Severity.INFO
    PLUGIN_MISSING = "plugin-missing", Severity.INFO

    APPLIED_BLOCK = "applied-block", Severity.HINT
    PREFER_BLOCKS = "prefer-blocks", Severity.HINT
    UNUSED_BINDING = "unused-binding", Severity.HINT


UNNECESSARY = frozenset(
    {Code.UNUSED_VARIABLE, Code.UNUSED_BINDING, Code.REPEATED_DEPENDENCY, Code.REDUNDANT_DEPENDENCY, Code.APPLIED_BLOCK}
)
"""The codes of findings on text that could go, which editors fade."""

AWS_RULES = frozenset[Code](
    {
        Code.CONSTRAINT_VIOLATION,
        Code.CIDR_SIZE,
        Code.WRONG_KIND,
        Code.UNKNOWN_ACTION,
        Code.INAPPLICABLE_ACTION,
        Code.UNKNOWN_PRINCIPAL,
        Code.MALFORMED_POLICY,
        Code.POLICY_TOO_LARGE,
        Code.UNLISTED_ACTION,
        Code.REFUSED_COMBINATION,
        Code.REFUSED_VALUE,
    }
)
"""The codes of warnings on values that AWS will refuse. A module's call is blamed for those that it causes."""
