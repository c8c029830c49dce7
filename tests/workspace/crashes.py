"""Bugs to plant in the product. Each strikes only in a directory named `cursed`, or on a statement of that name."""

from carina_analysis.semantics.evaluate import check
from carina_analysis.semantics.incremental.analysis import DirectoryAnalysis
from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.syntax import reader
from carina_analysis.workspace import sources
from carina_analysis.workspace.diagnostics import FileReport
from carina_analysis.workspace.profiles import Profiles
from carina_analysis.workspace.states import States

CURSED = "let cursed = 1\nexports { port: Int = true }\n"


def _has_the_statement(analysis):
    return any("let cursed" in document.text for document in analysis.index.documents.values())


PLACES = {
    "checker": (check, "_evaluate", lambda ctx, *_: "let cursed" in ctx.unit.chunk.text),
    "parser": (reader, "_read_or_recover", lambda source, start: source.text.startswith("let cursed", start)),
    "index": (Index, "add", lambda _, unit: "let cursed" in unit.chunk.text),
    "order": (DirectoryAnalysis, "_check_in_order", lambda analysis, _: _has_the_statement(analysis)),
    "links": (DirectoryAnalysis, "links", _has_the_statement),
    "count": (Facts, "checked_flows", lambda facts: "let cursed" in facts.unit.chunk.text),
    "report": (FileReport, "diagnostics", lambda report: "let cursed" in report._document.text),
    "points": (FileReport, "unchecked", lambda report: "let cursed" in report._document.text),
    "reading": (sources, "read_text", lambda path: path.parent.name == "cursed"),
    "settings": (Profiles, "profile", lambda _, directory: directory.name == "cursed"),
    "state": (States, "problems", lambda _, directory: directory.name == "cursed"),
}


def plant(place, set_attribute):
    owner, name, strikes = PLACES[place]
    usual = getattr(owner, name)

    def faulty(*arguments):
        if strikes(*arguments):
            raise ValueError("hunter2")
        return usual(*arguments)

    set_attribute(owner, name, faulty)
