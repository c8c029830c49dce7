"""The errors and warnings of one plan."""

from carina_analysis.plan.model import Location, Notice, Subject


class NoPlanError(Exception):
    """After these errors no effect could be trusted."""

    def __init__(self, *notices: Notice) -> None:
        self.notices = notices


def notice(code: str, message: str, about: Subject | Location | None = None) -> Notice:
    if isinstance(about, Subject):
        return Notice(code, message, about.type, about.name or None, about.location)
    return Notice(code, message, location=about)


class Notices:
    """Each code is kept once for a resource."""

    def __init__(self) -> None:
        self.errors: dict[object, Notice] = {}
        self.warnings: dict[object, Notice] = {}

    def error(self, code: str, message: str, about: Subject | Location | None = None) -> None:
        _keep(self.errors, notice(code, message, about))

    def warn(self, code: str, message: str, about: Subject | Location | None = None) -> None:
        _keep(self.warnings, notice(code, message, about))


def _keep(notices: dict[object, Notice], new: Notice) -> None:
    notices.setdefault((new.code, new.type, new.name) if new.name else new, new)
