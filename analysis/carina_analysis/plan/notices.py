"""The errors and warnings of one plan."""

from carina_analysis.plan.model import Location, Problem, Subject


class NoPlanError(Exception):
    """After these errors no effect could be trusted."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = problems


def problem(code: str, message: str, about: Subject | Location | None = None) -> Problem:
    if isinstance(about, Subject):
        return Problem(code, message, about.type, about.name or None, about.location)
    return Problem(code, message, location=about)


class Notices:
    """Each code is kept once for a resource."""

    def __init__(self) -> None:
        self.errors: dict[object, Problem] = {}
        self.warnings: dict[object, Problem] = {}

    def error(self, code: str, message: str, about: Subject | Location | None = None) -> None:
        _keep(self.errors, problem(code, message, about))

    def warn(self, code: str, message: str, about: Subject | Location | None = None) -> None:
        _keep(self.warnings, problem(code, message, about))


def _keep(problems: dict[object, Problem], new: Problem) -> None:
    problems.setdefault((new.code, new.type, new.name) if new.name else new, new)
