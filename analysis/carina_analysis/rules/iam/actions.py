"""Actions and wildcards that match nothing."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

from carina_analysis.rules.iam import reference
from carina_analysis.rules.iam.documents import Part
from carina_analysis.rules.iam.policy_types import TRUST, PolicyType
from carina_analysis.rules.iam.reference import Action, Service
from carina_analysis.rules.iam.wildcards import has_wildcard
from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import is_typo, nearest, suggesting

_ACTION = re.compile(r"[\w*?.-]+:[\w*?-]+", re.ASCII)


@lru_cache(maxsize=4096)
def matching_actions(pattern: str) -> tuple[Action, ...]:
    """The listed actions that `service:name` stands for. Its name may have wildcards."""
    prefix, _, name = pattern.lower().partition(":")
    service = reference.service(prefix)
    if service is None or not _ACTION.fullmatch(pattern):
        return ()
    if has_wildcard(name):
        return tuple(action for key, action in service.by_name.items() if fnmatchcase(key, name))
    return (service.by_name[name],) if name in service.by_name else ()


def check_actions(actions: Part, policy: PolicyType) -> Iterator[Violation]:
    for action in actions.elements():
        if (text := action.text) is None or text == "*":
            continue
        quoted, prefix = f"`{text}`", text.partition(":")[0]
        if not matching_actions(text):
            if _ACTION.fullmatch(text) and has_wildcard(prefix):
                continue
            near = _nearest_action(text)
            code, message = _fault(text, near)
            suggestion = near and f"'{near}'"
            yield Violation(code, suggesting(message, near), action.path, suggestion=suggestion, quoted=quoted)
        elif policy is TRUST and prefix.lower() != "sts":
            message = f"IAM refuses {quoted} in a trust policy, which takes only actions of `sts`"
            yield Violation(Code.MALFORMED_POLICY, message, action.path, quoted=quoted)


def _fault(text: str, near: str | None) -> tuple[Code, str]:
    if ":" not in text:
        return Code.MALFORMED_POLICY, f"AWS refuses `{text}`, since an action is `*` or `service:Name`"
    if has_wildcard(text) and reference.service(text.partition(":")[0]):
        return Code.UNKNOWN_ACTION, f"`{text}` matches no action, so it has no effect"
    if near or not _ACTION.fullmatch(text):
        return Code.UNKNOWN_ACTION, f"IAM has no action `{text}`, so it has no effect"
    return Code.UNLISTED_ACTION, f"`{text}` is not among the actions known here, so it has no effect unless it is new"


@lru_cache(maxsize=1024)
def _nearest_action(text: str) -> str | None:
    prefix, _, name = (part.strip() for part in text.partition(":"))
    if service := reference.service(prefix):
        near = None if has_wildcard(name) else _nearest_name(service, name.lower())
        return near and f"{service.prefix}:{near}"
    meant = (f"{other}:{name}" for other in _services_like(prefix.lower()))
    return next(filter(matching_actions, meant), None)


def _nearest_name(service: Service, name: str) -> str | None:
    key = name if name in service.by_name else nearest(name, service.by_name)
    return service.by_name[key].name if key else None


def _services_like(word: str) -> list[str]:
    """The prefixes that someone may have meant: those of a service with that name, and those spelt nearly so."""
    titles, squashed = reference.index().titles, word.replace("-", "")
    named = [
        prefix for prefix, title in titles.items() if squashed and title.lower().replace(" ", "").endswith(squashed)
    ]
    return [*named, *(prefix for prefix in titles if is_typo(word, prefix))]
