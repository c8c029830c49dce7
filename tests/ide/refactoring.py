"""Choosing a refactoring in a fixture, in which «…» or $0 marks the selection."""

from textwrap import dedent

from carina_analysis.ide.refactor.catalog import carry_out, refactorings
from carina_analysis.ide.rewrites import by_file, rewritten
from tests.ide.applying import TYPES
from tests.ide.marks import opened


def selected(directory, text):
    """A project, and the refactorings that are offered for its selection."""
    text = dedent(text).lstrip("\n")
    length = text.find("»") - text.find("«") - 1 if "«" in text else 0
    made = opened(directory, text.replace("«", "$0"), TYPES)
    path, start = made.cursor
    return made, lambda: refactorings(made.workspace, path, start, start + length)


def refactored(made, offers, title, name=None):
    """Applies the first refactoring whose title has those words to the buffers, and returns the texts that changed."""
    chosen = next(each for each in offers() if title in each.title)
    texts = {}
    for path, rewrites in by_file(carry_out(made.workspace, chosen, name)).items():
        document = made.workspace.document(path)
        texts[path] = rewritten(document.text if document else "", rewrites)
    for path, text in texts.items():
        made.workspace.inputs.open(path, text)
    return {path.relative_to(made.root).as_posix(): text for path, text in texts.items()}
