"""The strings of a policy that are IAM's own words, and what hover and completion say about them."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import assert_never

from carina_analysis.ide.markup import Link, Markup
from carina_analysis.rules.iam import reference
from carina_analysis.rules.iam.actions import matching_actions
from carina_analysis.rules.iam.documents import plain_key
from carina_analysis.rules.iam.principals import DOMAIN, service_name
from carina_analysis.rules.iam.reference import Action, Service
from carina_analysis.rules.iam.wildcards import has_wildcard
from carina_analysis.syntax import tree

_MOST_OF_A_LEVEL = 40
_MOST_FORMATS = 8
_GLOBAL_KEYS_PAGE = "https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_condition-keys.html"


class PolicyWord(Enum):
    """What a string in a policy stands for."""

    ACTION = auto()
    SERVICE_PRINCIPAL = auto()
    CONDITION_KEY = auto()


def policy_word(nodes: Sequence[tree.Node], text: str) -> PolicyWord | None:
    """What the string or quoted key at the end of some nodes is.

    The keys around it tell. In a `let` or an argument, which has no such keys, a service's prefix tells an action.
    """
    keys = [plain_key(node.key.text) for node in nodes if isinstance(node, tree.Attribute | tree.Block)]
    if isinstance(nodes[-1], tree.Key):
        return PolicyWord.CONDITION_KEY if keys[-3:-2] == ["condition"] and _is_in_statement(nodes) else None
    if keys[-2:] in (["principal", "service"], ["notprincipal", "service"]):
        return PolicyWord.SERVICE_PRINCIPAL
    if keys[-1:] in (["action"], ["notaction"]) and _is_in_statement(nodes):
        return PolicyWord.ACTION
    prefix, colon, name = text.partition(":")
    is_name = name.replace("*", "").replace("?", "").isalpha() or not name.strip("*")
    return PolicyWord.ACTION if colon and is_name and reference.service(prefix) else None


def _is_in_statement(nodes: Sequence[tree.Node]) -> bool:
    """Whether the nodes lead through a `statement`, or through a map that has an `effect`."""
    bodies = (node for node in nodes if isinstance(node, tree.Body))
    entries = (entry for body in bodies for entry in body.entries if isinstance(entry, tree.Attribute | tree.Block))
    return any(plain_key(entry.key.text) in ("statement", "effect") for entry in entries)


def describe(word: PolicyWord, text: str) -> Markup | None:
    match word:
        case PolicyWord.ACTION:
            return _describe_actions(text)
        case PolicyWord.SERVICE_PRINCIPAL:
            return _describe_principal(text)
        case PolicyWord.CONDITION_KEY:
            return _describe_key(text)
        case _:
            assert_never(word)


def condition_keys(prefix: str) -> Mapping[str, str]:
    """The condition keys of a service, or the global ones for `aws`, with their types."""
    if service := reference.service(prefix):
        return service.condition_keys
    return reference.index().global_keys if prefix.lower() == "aws" else {}


def _describe_actions(text: str) -> Markup | None:
    if text == "*":
        return Markup().text("Every action of every service.")
    service, actions = reference.service(text.partition(":")[0]), matching_actions(text)
    if not (service and actions):
        return None
    title = reference.index().titles[service.prefix]
    if not has_wildcard(text):
        return _describe_action(service, actions[0], title)
    markup = Markup().text(f"`{text}` matches {len(actions)} of the {len(service.actions)} actions of {title}.")
    for access, group in groupby(sorted(actions, key=_level), key=_level):
        names = [f"`{action.name}`" for action in group]
        rest = f" and {len(names) - _MOST_OF_A_LEVEL} more" if len(names) > _MOST_OF_A_LEVEL else ""
        markup.text(f"{access}: {', '.join(names[:_MOST_OF_A_LEVEL])}{rest}")
    return markup


def _level(action: Action) -> str:
    return action.access or "Other"


def _describe_action(service: Service, action: Action, title: str) -> Markup:
    level = f" Access level: {action.access}." if action.access else ""
    markup = Markup().text(f"`{service.prefix}:{action.name}` is an action of {title}.{level}")
    if not action.resource_types:
        return markup.text("It applies only to the resource `*`.")
    for name in action.resource_types[:_MOST_FORMATS]:
        markup.text(f"Applies to {name}: `{service.resource_types[name].format}`")
    rest = action.resource_types[_MOST_FORMATS:]
    return markup.text(f"Also applies to {', '.join(rest)}.") if rest else markup


def _describe_principal(text: str) -> Markup | None:
    index, name = reference.index(), service_name(text)
    if name is None or name + DOMAIN not in index.principals:
        return None
    title = index.titles.get(name.rpartition(".")[2], "AWS")
    return Markup().text(f"`{text}` is a service principal of {title}.")


def _describe_key(text: str) -> Markup | None:
    prefix = text.partition(":")[0].lower()
    for key, type_ in condition_keys(prefix).items():
        fixed = fixed_part(key)
        if text.lower() == key.lower() or (fixed != key and text.lower().startswith(fixed.lower())):
            if prefix == "aws":
                return Markup().text(
                    Link(f"`{key}` is a global condition key of type {type_}.", "Guide", _GLOBAL_KEYS_PAGE)
                )
            return Markup().text(f"`{key}` is a condition key of {reference.index().titles[prefix]}, of type {type_}.")
    return None


def fixed_part(key: str) -> str:
    """A condition key up to its placeholder, such as the tag's name in `aws:RequestTag/${TagKey}`."""
    return key.partition("$")[0].partition("<")[0]
