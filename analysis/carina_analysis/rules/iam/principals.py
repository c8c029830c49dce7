"""Principals that AWS refuses: services that do not exist, and whatever is no account, role or user."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from carina_analysis.rules.iam import reference
from carina_analysis.rules.iam.documents import Part
from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import is_typo, nearest, suggesting
from carina_analysis.typesystem.identified import identifier_of
from carina_analysis.typesystem.identifiers import Identifier, Kind, is_taken
from carina_analysis.typesystem.payloads import TakenIdentifiers

DOMAIN = ".amazonaws.com"
_SERVICE = re.compile(
    r"(?P<name>[a-z0-9.-]+?)(\.[a-z]{2,4}(-[a-z]+)+-\d+)?"
    r"\.(?P<domain>amazonaws\.(com|com\.cn|eu)|amazon\.com|aws\.internal|(c2s\.ic|sc2s\.sgov|csp\.hci\.ic)\.gov|cloud\.adc-e\.uk)"
)
_ACCOUNT_OR_IDENTITY = re.compile(
    r"\*|\d{12}|A[A-Z0-9]{15,}(:.+)?"
    r"|arn:[\w-]+:(iam::\d{12}:(root|(role|user)/[^*]+)|iam::cloudfront:user/.+|sts::\d{12}:[^*]+)"
)
_IDENTITIES = (Identifier("iam.Role", Kind.ARN), Identifier("iam.User", Kind.ARN))
_ALSO_TAKEN = (Identifier("sts", Kind.ARN), Identifier("", Kind.ID))
_SHORT_NAME = 3


def service_name(principal: str) -> str | None:
    """A service principal without its region and domain, if it has the form of one."""
    found = _SERVICE.fullmatch(principal.lower())
    return found["name"] if found else None


def check_principal(principal: Part) -> Iterator[Violation]:
    if principal.text not in (None, "*"):
        message = "AWS refuses a principal that is neither `*` nor under its kind, such as `service` or `aws`"
        yield Violation(Code.MALFORMED_POLICY, message, principal.path)
    for kind, named in principal.fields().items():
        for one in named.elements():
            if kind == "service":
                yield from _check_service(one)
            elif kind == "aws":
                yield from _check_identity(one)
            elif kind == "canonicaluser" and (given := identifier_of(one.value)) and given.kind is Kind.ARN:
                message = f"expected a canonical user id, found {given}; AWS will refuse the policy"
                yield Violation(Code.WRONG_KIND, message, one.path)


def _check_service(principal: Part) -> Iterator[Violation]:
    if (text := principal.text) is None or text == "*":
        return
    near = _meant_service(text)
    if near or service_name(text) is None:
        message = suggesting(f"AWS refuses the policy, since `{text}` is no service principal", near)
        suggestion = near and f"'{near}'"
        yield Violation(Code.UNKNOWN_PRINCIPAL, message, principal.path, suggestion=suggestion, quoted=f"`{text}`")


@lru_cache(maxsize=1024)
def _meant_service(text: str) -> str | None:
    """The principal of which a text is a misspelling. One that is like no other may well exist."""
    listed = reference.index().principals
    if (name := service_name(text)) is None:
        completed = text.strip().lower() + DOMAIN
        return completed if completed in listed else nearest(text.lower(), listed)
    if name in _known_names() or not text.endswith(DOMAIN):
        return None
    near = nearest(name, [known.removesuffix(DOMAIN) for known in listed])
    return near + DOMAIN if near and min(len(name), len(near)) > _SHORT_NAME and is_typo(name, near) else None


@cache
def _known_names() -> frozenset[str]:
    index = reference.index()
    return index.endpoints.union(index.titles, (name.removesuffix(DOMAIN) for name in index.principals))


def _check_identity(principal: Part) -> Iterator[Violation]:
    text, given = principal.text, identifier_of(principal.value)
    if text and _ACCOUNT_OR_IDENTITY.fullmatch(text):
        return
    if given and given.owner and not is_taken(given, _IDENTITIES + _ALSO_TAKEN):
        message = f"expected an account, or the ARN of a role or user, found {given}; AWS will refuse the policy"
        yield Violation(Code.WRONG_KIND, message, principal.path, payload=TakenIdentifiers(_IDENTITIES))
    elif text is not None:
        message = f"AWS refuses the policy, since `{text}` is neither an account nor the ARN of one role or user"
        yield Violation(Code.UNKNOWN_PRINCIPAL, message, principal.path, quoted=f"`{text}`")
