"""Makes a stored rule of a case in which a schema is broken, with the words that say what it demands."""

from typing import assert_never

from carina_analysis.rules.constraint_data import ITEMS, KEYS, StoredRule, StoredTest
from carina_analysis.typesystem.display import quote, show_bounds
from carina_analysis.typesystem.types import Bounds
from tools.catalog.rules.logic import Case

_MOST_CLAUSES = 3


def stored_rule(case: Case, demand: str = "") -> StoredRule | None:
    """The rule that blames a case's last telling test. None if the checker could not evaluate or explain it."""
    telling = [test for test in case if not _is_implied(test, case)]
    if not telling:
        return None
    *given, fault = telling
    if len(given) > _MOST_CLAUSES:
        return None
    if any(test.path[-1] in (ITEMS, KEYS) or test.kind == "not_below" for test in given):
        return None
    conditions = [test for test in case if test != fault and not _is_needless(test, fault)]
    if not demand:
        demand = f"must {_phrase(fault, not fault.answer)}"
        if clauses := [_clause(test) for test in given if test.path != fault.path]:
            demand += f" when {' and '.join(clauses)}"
    return StoredRule(demand, (*conditions, fault))


def _is_implied(test: StoredTest, case: Case) -> bool:
    """Whether a test only says that a value is there, which goes without saying."""
    if _says_not_empty(test):
        return True
    others = (other for other in case if other != test and not _says_not_empty(other))
    return test.kind == "set" and test.answer and any(other.path[: len(test.path)] == test.path for other in others)


def _says_not_empty(test: StoredTest) -> bool:
    return test.kind == "size" and test.answer and test.operand == (1, None)


def _is_needless(test: StoredTest, fault: StoredTest) -> bool:
    """Whether a test asks that the value at fault is set, although its own test passes where it is not."""
    passes_if_absent = not fault.answer and fault.kind not in ("set", "among", "includes")
    return passes_if_absent and test.kind == "set" and fault.path[: len(test.path)] == test.path


def _clause(test: StoredTest) -> str:
    verb, rest = _words(test)
    forms = {
        "be": ("is", "is not"),
        "have": ("has", "does not have"),
        "match": ("matches", "does not match"),
        "include": ("includes", "does not include"),
    }
    affirmed, denied = forms[verb]
    return f"`{'.'.join(test.path)}` {affirmed if test.answer else denied} {rest}"


def _phrase(test: StoredTest, answer: bool) -> str:
    if test.kind == "set" and not answer:
        return "be left out"
    phrase = " ".join(_words(test))
    return phrase if answer else f"not {phrase}"


def _words(test: StoredTest) -> tuple[str, str]:
    """What a test asks, as a verb and the rest."""
    match test.kind:
        case "set":
            return "be", "set"
        case "among":
            return "be", _listed(test.operand)
        case "matches":
            return "match", quote(test.operand)
        case "within":
            return "be", show_bounds(Bounds(*test.operand))
        case "size":
            return "have", f"a length of {show_bounds(Bounds(*test.operand))}"
        case "multiple":
            return "be", f"a multiple of {test.operand}"
        case "includes":
            return "include", _listed(test.operand)
        case "not_below":
            return "be", f"at least `{test.operand}`"
        case _:
            assert_never(test.kind)


def _listed(literals: tuple[str | float, ...]) -> str:
    shown: dict[str, str] = {}
    for literal in literals:
        shown.setdefault(str(literal).lower(), quote(literal) if isinstance(literal, str) else str(literal).lower())
    *first, last = shown.values()
    return f"{', '.join(first)} or {last}" if first else last
