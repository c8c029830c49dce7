"""Projects written as one text.

`#- /path` starts a file (the first is /main.crn), and `$0` marks the cursor. A trailing `# error: [code]`,
`# warning: [code]`, `# info: [code]`, `# hint: [code]` or `# unchecked: [reason]` says what starts on its line.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from carina_analysis.workspace import batch
from carina_analysis.workspace.workspace import Options, Workspace

EXPECTATION = re.compile(r"(error|warning|info|hint|unchecked): \[([a-z-]+)\]")
EXTENSIONS = "\n#- /carina-ls.toml\nextensions = true\n"


@dataclass
class Project:
    root: Path
    workspace: Workspace
    texts: dict[Path, str]
    cursor: tuple[Path, int] | None

    def report(self):
        return batch.check(self.workspace, [self.root])

    def fresh_report(self):
        """What `check` says of the text as it is now."""
        workspace = Workspace(self.workspace.options)
        for path in self.workspace.sources.open_files:
            workspace.inputs.open(path, self.workspace.document(path).text)
        return batch.check(workspace, [self.root])

    def type(self, name, old, new):
        """Replace the first `old` in a file's buffer."""
        path = self.root / name
        if path not in self.workspace.sources.open_files:
            self.workspace.inputs.open(path, path.read_text(encoding="utf-8"))
        start = self.workspace.document(path).text.index(old)
        self.workspace.inputs.edit(path, start, start + len(old), new)

    def codes(self, name="main.crn", ignore=("unused-binding",)):
        self.workspace.queue.finish()
        found = self.workspace.reporter.diagnostics(self.root / name)
        return [diagnostic.code for diagnostic in found if diagnostic.code not in ignore]


def project(directory, text, **options):
    root = directory.resolve()
    pieces = re.split(r"^#- /(.+)\n", dedent(text).lstrip("\n"), flags=re.MULTILINE)
    named = [("main.crn", pieces[0])] * bool(pieces[0].strip()) + list(zip(pieces[1::2], pieces[2::2], strict=True))
    texts, cursor = {}, None
    for name, content in named:
        path = root / name
        cursor = (path, content.index("$0")) if "$0" in content else cursor
        texts[path] = content.replace("$0", "")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(texts[path].encode())
    workspace = Workspace(Options(**options))
    workspace.inputs.add_configurations([root])
    workspace.queue.finish()
    return Project(root, workspace, texts, cursor)


def check(directory, text, ignore=("unused-binding", "prefer-pipe"), **options):
    """Every finding and `?` point must be expected. The codes in `ignore` count only where the text mentions them."""
    made = project(directory, text, **options)
    report = made.report()
    expected = [
        (path.relative_to(made.root).as_posix(), number, *match)
        for path, content in made.texts.items()
        for number, line in enumerate(content.split("\n"), 1)
        for match in EXPECTATION.findall(line)
    ]
    found = [
        (d.location, d.severity.value, d.code) for d in report.diagnostics if d.code not in ignore or d.code in text
    ]
    if "warning: [identity-collision]" not in text:
        # Most cases are lists of anonymous resources, which a later Carina could not tell apart.
        found = [each for each in found if each[1:] != ("warning", "identity-collision")]
    found += [(point.location, "unchecked", point.reason.value) for point in report.unchecked]
    placed = [(at.path.relative_to(made.root).as_posix(), at.start.line + 1, *rest) for at, *rest in found]
    assert sorted(placed) == sorted(expected), [(d.location.start.line + 1, d.message) for d in report.diagnostics]
    return report
