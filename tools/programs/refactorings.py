"""The law of refactorings: in a deployed project each is refused, or it adds no finding and only moves resources."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from carina_analysis.ide.formatting import format_file
from carina_analysis.ide.refactor.catalog import carry_out, refactorings
from carina_analysis.ide.refactor.model import Kind, Refactoring
from carina_analysis.ide.rewrites import RefusedError, by_file, rewritten
from carina_analysis.plan import model as m
from carina_analysis.syntax import tree
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem.codes import Code
from tools.programs.apply import changes
from tools.programs.demands import require, require_equal
from tools.programs.outputs import places, some
from tools.programs.project import Project

_TRIES = 2
"""Of each sort of refactoring in one project, anywhere and then in the untidy code, until one is not refused."""
_UNTIDY = "untidy.crn"
_NEW_MODULE = "extracted"


class _Choice(NamedTuple):
    """A refactoring by where it is offered and by its title, since any edit outdates the offer itself."""

    path: Path
    start: int
    end: int
    title: str

    def offer(self, project: Project) -> Refactoring:
        offered = refactorings(project.workspace, self.path, self.start, self.end)
        return next(each for each in offered if each.title == self.title)


def refactorings_only_move(project: Project, random: Random) -> Iterator[str]:
    """In a deployed project a refactoring is refused, or it keeps comments, adds no finding and leaves only moves.

    An extracted module is inlined again, before or after its moves have been applied.
    """
    with project.changed(_untidy_code(project, random) | project.states()):
        project.deploy()
        yield from _try_each_sort(project, random)


def _untidy_code(project: Project, random: Random) -> dict[Path, str]:
    """What random statements seldom have: like resources, a loop over a plain list, and a module with one call."""
    root, names = project.directory / project.roots[-1], random.sample(["ant", "bee", "cat", "doe", "elk"], 3)
    twins = [f"let {name} = acme.net.Host {{ key = 'tidy-{name}' lan = tidy_lan.id }} # {name}" for name in names]
    statements = [
        "let tidy_lan = acme.net.Lan { key = 'tidy-lan' note = 'tidy' }",
        *twins,
        f"let tidy_hosts = for (i, x) in {names} {{ acme.net.Host {{ key = x note = {random.choice(names)}.id }} }}",
        "let tidy_module = use { source = '../tidy' }",
        "tidy_module { name = 'unbound' }" if random.random() < 0.3 else "let tidy = tidy_module { name = 'tidy' }",
    ]
    module = "arguments { name: String }\nlet lan = acme.net.Lan { key = name }\n"
    return {root / _UNTIDY: "\n".join(statements) + "\n", project.directory / "tidy" / _UNTIDY: module}


def _try_each_sort(project: Project, random: Random) -> Iterator[str]:
    for sort, choices in sorted(_choices(project, random).items()):
        untidy = [each for each in choices if each.path.name == _UNTIDY]
        for choice in [*some(random, choices, _TRIES), *some(random, untidy, _TRIES)]:
            is_extraction, hidden = sort.startswith(Kind.EXTRACT_MODULE), _remote_backend(project, random)
            with project.changed(hidden):
                try:
                    files = _edited(project, choice.offer(project), _NEW_MODULE if is_extraction else None)
                except RefusedError:
                    files = {}
            if not files:
                yield "refused"
                continue
            findings, comments = _findings(project), _comments(project)
            with project.changed(files | project.states()):
                if _check(project, choice, findings, comments):
                    yield "moves without the state" if hidden else "moves"
                if is_extraction:
                    yield from _inline_again(project, random, choice.path, findings)
            yield sort
            break


def _remote_backend(project: Project, random: Random) -> dict[Path, str]:
    """Now and then a file that hides a root's state, so that the `moved` blocks must come from the sources alone."""
    if random.random() < 0.7:
        return {}
    return {project.directory / project.roots[-1] / "zone.crn": "backend s3 { bucket = 'b' key = 'k' }\n"}


def _inline_again(project: Project, random: Random, path: Path, original_findings: set[str]) -> Iterator[str]:
    """Inline the extracted module. A warning that the extraction took away may come back."""
    if is_applied := random.random() < 0.5:
        project.deploy()
    start = project.sources()[path].index(f"let {_NEW_MODULE} =")
    choice = _Choice(path, start, start, f"Inline the call of `{_NEW_MODULE}_module`")
    findings, comments = _findings(project) | original_findings, _comments(project)
    with project.changed(_edited(project, choice.offer(project), None)):
        _check(project, choice, findings, comments)
        require(f"{_NEW_MODULE}_module" not in project.sources()[path], f"{choice} leaves the import")
    yield "applied and inlined again" if is_applied else "inlined again"


def _choices(project: Project, random: Random) -> dict[str, list[_Choice]]:
    """What is offered for each statement, for runs of statements and for some values, by its sort."""
    spans = [(each.path, each.start, each.end) for each in some(random, places(project, tree.String, tree.List), 30)]
    for path, text in project.sources().items():
        document = Document(text)
        statements = [(document.start_of(chunk), chunk.statement) for chunk in document.chunks if chunk.statement]
        for number, (base, node) in enumerate(statements):
            name = node.name.start if isinstance(node, tree.Let) else node.start
            spans.append((path, base + name, base + name))
            for last_base, last in statements[number + 1 : number + 4]:
                spans.append((path, base + node.start, last_base + last.end))
    found = defaultdict(list)
    for span in spans:
        for each in refactorings(project.workspace, *span):
            found[_sort(each)].append(_Choice(*span, each.title))
    return found


def _sort(refactoring: Refactoring) -> str:
    """The kind of a refactoring, and its title without the names and numbers in it."""
    words = [word for word in refactoring.title.split() if word.isalpha()]
    return f"{refactoring.kind}: {' '.join(words)}"


def _edited(project: Project, refactoring: Refactoring, name: str | None) -> dict[Path, str]:
    sources = project.sources()
    rewrites = by_file(carry_out(project.workspace, refactoring, name))
    return {path: rewritten(sources.get(path, ""), each) for path, each in rewrites.items()}


def _check(project: Project, choice: _Choice, findings: set[str], comments: int) -> bool:
    """Check a project that has just been refactored. Returns whether any plan has a move."""
    require_equal(sorted(_findings(project) - findings), [], f"{choice} adds findings")
    require(_comments(project) >= comments, f"{choice} loses a comment")
    for path in project.sources():
        if path.name != _UNTIDY and path.relative_to(project.directory).as_posix() not in project.program.files:
            require(not format_file(project.workspace, path), f"{choice} leaves {path} unformatted")
    effects = [effect for root in project.roots for effect in changes(project.plan(root))]
    require_equal([each for each in effects if not isinstance(each, m.Move)], [], f"{choice} changes resources")
    return bool(effects)


def _findings(project: Project) -> set[str]:
    """The codes that are reported. A name may come to be unused, which is a mere hint."""
    return {each.code for each in project.diagnostics()} - {Code.UNUSED_BINDING}


def _comments(project: Project) -> int:
    return sum(len(chunk.comments) for text in project.sources().values() for chunk in Document(text).chunks)
