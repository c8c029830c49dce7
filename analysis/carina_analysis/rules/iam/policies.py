"""The family of IAM's rules, which goes through each statement of each policy document."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.rules.iam.actions import check_actions
from carina_analysis.rules.iam.arns import pieces_of
from carina_analysis.rules.iam.documents import Part, documents, plain_key, statements
from carina_analysis.rules.iam.policy_types import PolicyType, policy_type
from carina_analysis.rules.iam.principals import check_principal
from carina_analysis.rules.iam.resources import check_applicable, check_arns
from carina_analysis.rules.iam.shape import check_shape
from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.values import Value


class _Report(NamedTuple):
    """What one statement comes to. Its paths start at the statement."""

    violations: tuple[Violation, ...]
    sid: Part | None
    characters: int


@dataclass(frozen=True)
class _StatementCheck:
    """The check of a statement in one type of policy. Equal checks share the result for an unedited statement."""

    policy: PolicyType

    def __call__(self, statement: Value) -> _Report:
        fields = Part(statement).fields()
        violations = tuple(self._violations(fields)) if fields else ()
        return _Report(violations, fields.get("sid"), _least_characters(statement))

    def _violations(self, fields: dict[str, Part]) -> Iterator[Violation]:
        yield from check_shape(fields, self.policy)
        for name, part in fields.items():
            match name.removeprefix("not"):
                case "action":
                    yield from check_actions(part, self.policy)
                case "resource":
                    yield from check_arns(part, self.policy)
                case "principal":
                    yield from check_principal(part)
        if "action" in fields and "resource" in fields:
            yield from check_applicable(fields["action"], fields["resource"])


def check_policies(schema: t.ResourceType, body: Value) -> Iterator[Violation]:
    sizes = Counter[PolicyType]()
    for document in documents(schema, body):
        policy = policy_type(schema.name, document.path[0])
        check, sids, before = _StatementCheck(policy), set(), sizes[policy]
        for statement in statements(document):
            reused = statement.value.written and statement.value.written.reused
            report = reused.once(check) if reused else check(statement.value)
            yield from (_below(statement, violation) for violation in report.violations)
            sizes[policy] += report.characters
            if policy.is_iams and report.sid and (sid := report.sid.text):
                if sid in sids:
                    message = "IAM refuses the policy, since an earlier statement has the same `sid`"
                    yield Violation(Code.MALFORMED_POLICY, message, statement.path + report.sid.path)
                sids.add(sid)
        if policy.most_characters and before <= policy.most_characters < sizes[policy]:
            yield _too_large(document, policy, sizes[policy], is_alone=not before)


def _below(statement: Part, violation: Violation) -> Violation:
    causes = tuple(statement.path + cause for cause in violation.causes)
    return replace(violation, path=statement.path + violation.path, causes=causes)


def _too_large(document: Part, policy: PolicyType, size: int, is_alone: bool) -> Violation:
    subject = "this has" if is_alone else "this and those before it have"
    message = f"AWS allows {policy.most_characters:,} characters for {policy.noun}, and {subject} at least {size:,}"
    return Violation(Code.POLICY_TOO_LARGE, message, document.path, on_key=True)


def _least_characters(value: Value) -> int:
    """The length that a value has at least as JSON, without white space."""
    data = value.data
    if isinstance(data, v.Items):
        return 1 + sum(_least_characters(part) + 1 for part in data.parts)
    if isinstance(data, v.Entries):
        present = ((name, part) for name, part in data.pairs() if not isinstance(part.data, v.Nothing))
        return 1 + sum(len(plain_key(name)) + len('"":,') + _least_characters(part) for name, part in present)
    texts = [piece.data.text for piece in pieces_of(value) if isinstance(piece.data, v.Text) and not piece.secret]
    return len('""') + len("".join("".join(texts).split())) if texts else 1
