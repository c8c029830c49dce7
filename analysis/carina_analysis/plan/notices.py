"""The errors and warnings of one plan."""

from collections.abc import Iterable

from carina_analysis.plan.model import Location, Notice, NoticeCode, Subject


class NoPlanError(Exception):
    """Errors after which no effect could be trusted."""

    def __init__(self, *notices: Notice) -> None:
        self.notices = notices


def notice(code: NoticeCode, message: str, about: Subject | Location | None = None) -> Notice:
    """A notice about a resource, about a place, or about the plan as a whole."""
    if isinstance(about, Subject):
        return Notice(code, message, about.type, about.name or None, about.location)
    return Notice(code, message, location=about)


def distinct(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """The notices without repeats. A resource keeps only its first of each code."""
    kept: dict[object, Notice] = {}
    for each in notices:
        kept.setdefault((each.code, each.type, each.name) if each.name else each, each)
    return tuple(kept.values())


class Notices:
    """The notices that the steps of the planner collect."""

    def __init__(self) -> None:
        self.errors: list[Notice] = []
        self.warnings: list[Notice] = []

    def error(self, code: NoticeCode, message: str, about: Subject | Location | None = None) -> None:
        self.errors.append(notice(code, message, about))

    def warn(self, code: NoticeCode, message: str, about: Subject | Location | None = None) -> None:
        self.warnings.append(notice(code, message, about))
