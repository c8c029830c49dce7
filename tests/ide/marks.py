"""Fixtures in which «…» marks the ranges that a request must give."""

from textwrap import dedent

from carina_analysis.ide.renaming.rename import rename
from carina_analysis.ide.rewrites import rewritten
from tests import acme
from tests.projects import project

SETTINGS = "extensions = true"


def opened(directory, text, types=acme.TYPES, settings=""):
    """A project in the `acme` provider, all of whose directories are in the workspace."""
    made = project(
        directory, dedent(text).replace("«", "").replace("»", "") + acme.files(types, f"{SETTINGS}\n{settings}")
    )
    made.workspace.inputs.add_folder(made.root)
    if made.cursor:
        made.workspace.inputs.open(made.cursor[0], made.texts[made.cursor[0]])
    return made


def marked(made, locations):
    """The lines that hold the locations, with each one marked."""
    lines = {}
    for path, start, end in sorted(locations, reverse=True):
        line = lines.get((path, start.line), made.workspace.reporter.line_text(path, start.line))
        lines[path, start.line] = f"{line[: start.column]}«{line[start.column : end.column]}»{line[end.column :]}"
    return sorted(line.strip() for line in lines.values())


def marks(text):
    return sorted(line.replace("$0", "").strip() for line in text.split("\n") if "«" in line)


def renamed(made, new):
    """Applies the rename to the buffers, and returns the texts that changed."""
    texts = {
        path: rewritten(made.workspace.document(path).text, rewrites)
        for path, rewrites in rename(made.workspace, *made.cursor, new).items()
    }
    for path, text in texts.items():
        made.workspace.inputs.open(path, text)
    return {path.relative_to(made.root).as_posix(): text for path, text in texts.items()}
