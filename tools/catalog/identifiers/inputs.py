"""Which identifiers a property takes. A wrong answer is a false warning, so each doubt widens it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from carina_analysis.typesystem.identifiers import Identifier, Kind
from tools.catalog.identifiers.outputs import noun_of
from tools.catalog.identifiers.strings import String
from tools.catalog.identifiers.table import COMMON_ARNS, COMMON_NOUNS, INPUTS, entry_for
from tools.catalog.owners import SAME_AS

_MENTIONS = {
    Kind.ARN: re.compile(r"(?i)\barns?\b|amazon resource name"),
    Kind.NAME: re.compile(r"(?i)(?<!resource )\bnames?\b"),
    Kind.ID: re.compile(r"(?i)\b(id|identifier)s?\b"),
    Kind.URL: re.compile(r"(?i)\burls?\b"),
}
_EITHER = re.compile(
    r"(?i)\b(name|id|identifier|alias)s?\)?,? (or|and)\b|\bor (\w+ ){0,3}(name|id|identifier|alias)s?\b"
)
_OPENS_WITH_ARN = re.compile(r"(?i)^(specifies )?(the|an?)? ?(list of )?(arn|amazon resource name)s?\b")
_VAGUE = {"resource", "source", "target", "destination", "account", "certificate", "catalog", "directory", "domain"}
"""Nouns that a service has a type for, and that it also uses for other services' things."""


class Inputs:
    """Works out what inputs take, from the identifiers that all the types give."""

    def __init__(self, outputs: Iterable[tuple[String, Identifier]]) -> None:
        self._kinds: dict[str, set[Kind | None]] = defaultdict(set)
        self._called: dict[str, dict[str, None]] = defaultdict(dict)
        """The owners by their service and their noun, as one word: `kinesisstream`."""
        self._ending: dict[str, dict[str, None]] = defaultdict(dict)
        """The same by each ending of their noun."""
        for string, given in outputs:
            self._kinds[given.owner].add(given.kind)
            if given.owner not in (string.type_name, SAME_AS.get(string.type_name)):
                continue
            noun = noun_of(string.type_name)
            base = noun[:-1] if noun[-1] in ("version", "alias", "v2") else noun
            for words in filter(None, (noun, base, string.stem)):
                self._called[string.service + "".join(words)][given.owner] = None
                for start in range(len(words)):
                    self._ending[string.service + "".join(words[start:])][given.owner] = None

    def takes(self, string: String) -> tuple[Identifier, ...]:
        """The identifiers that a string takes; none if any string may be right."""
        if (listed := entry_for(string, INPUTS)) is not None:
            return listed
        if owners := self._owners(string):
            return tuple(Identifier(owner, kind) for owner in owners for kind in self._kinds_taken(string, owner))
        return (Identifier("", Kind.ARN),) if _takes_only_arns(string) else ()

    def _owners(self, string: String) -> Sequence[str]:
        stem = "_".join(string.stem)
        common = next((found for noun, found in COMMON_NOUNS.items() if re.search(f"(^|_){noun}$", stem)), "")
        if not common and string.kind is Kind.ARN:
            common = COMMON_ARNS.get(stem, "")
        if common:
            return list(dict.fromkeys([*common.split(), *self._called.get(string.service + "".join(string.stem), ())]))
        stated = [target.rpartition(".")[0] for target in string.refers_to]
        if stated and stem.rpartition("_")[2] != "value":
            owners = list(dict.fromkeys(SAME_AS.get(owner, owner) for owner in stated))
            return owners if all(owner in self._kinds for owner in owners) else ()
        return list(self._named(string))

    def _named(self, string: String) -> Iterable[str]:
        """The types that its last words name. One word is too little, unless it is all that an attribute says.

        A name that ends as its own type's does, such as a task's `TaskArn`, is mostly about something else.
        """
        stem = string.stem
        if not stem or (len(stem) == 1 and (stem[0] in _VAGUE or len(string.path) > 1)):
            return ()
        if string.kind is Kind.URL or noun_of(string.type_name)[-len(stem) :] == stem:
            return ()
        whole = string.service + "".join(stem)
        if exact := self._called.get(whole):
            # A serverless cluster goes where a cluster does, but each of EC2's types has ids of its own.
            return exact if string.service == "ec2" else exact | self._ending[whole]
        for start in range(len(stem) - 1):
            noun = "".join(stem[start:])
            is_named = string.has_suffix or string.service + noun in self._called
            if is_named and (siblings := self._ending.get(string.service + noun)):
                return siblings
            if string.has_suffix and noun in self._called:
                return self._ending[noun]
        return ()

    def _kinds_taken(self, string: String, owner: str) -> Sequence[Kind | None]:
        """The kinds that its name, its description or its pattern speak of; any kind where they leave doubt."""
        if owner.startswith("kms.") and "arn" not in string.pattern:
            return [None]
        if _takes_only_arns(string):
            return [Kind.ARN]
        said = [kind for kind, words in _MENTIONS.items() if words.search(string.about)]
        kinds = [string.kind, *said] if string.kind else said
        is_undocumented = not (string.about or string.pattern or string.refers_to or string.kind is Kind.NAME)
        is_mixed = string.kind is Kind.ARN or "arn" in string.pattern
        is_unclear = is_mixed or (string.has_suffix and string.kind is None) or is_undocumented
        given = [kind for kind in dict.fromkeys(kinds) if kind in self._kinds[owner]]
        if is_unclear or owner in ("kms.Alias", "ec2.SecurityGroup") or not given or kinds[0] not in given:
            return [None]
        return [None] if set(given) == self._kinds[owner] and len(given) > 1 else given


def _takes_only_arns(string: String) -> bool:
    if "arn" in string.pattern:
        return _is_arn_pattern(string.pattern)
    if _EITHER.search(string.about):
        return False
    is_stated = bool(string.refers_to) and all(target.endswith("Arn") for target in string.refers_to)
    if string.has_suffix:
        return string.kind is Kind.ARN
    return is_stated or (bool(_OPENS_WITH_ARN.match(string.about)) and not re.search(r"\bor\b", string.about))


def _is_arn_pattern(pattern: str) -> bool:
    """Whether all that a pattern matches starts with `arn`, an empty string aside."""
    branches, depth = [""], 0
    for token in re.findall(r"\\.|\[(?:\\.|[^\]])*\]|.", pattern):
        depth += (token == "(") - (token == ")")
        if token == "|" and not depth:
            branches.append("")
        else:
            branches[-1] += token
    return all(branch.lstrip("^").startswith("arn") or branch in ("^$", "") for branch in branches)
