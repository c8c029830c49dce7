"""A program on disk, with a workspace that follows it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from carina_analysis.plan.model import Plan
from carina_analysis.workspace.planning import plan_directory
from carina_analysis.workspace.reports import Diagnostic
from carina_analysis.workspace.workspace import Options, Workspace
from tools.programs.apply import STATE_FILE, apply
from tools.programs.generator import Program


class Project:
    """The files below one directory. A new `Project` on the same directory analyses them from scratch."""

    def __init__(self, directory: Path, program: Program) -> None:
        self.directory = directory.resolve()
        self.program = program
        self.roots = program.roots
        self.workspace = Workspace(Options())
        self.workspace.inputs.add_folder(self.directory)

    @classmethod
    def create(cls, directory: Path, program: Program) -> "Project":
        for name, text in program.files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_text(text, encoding="utf-8")
        return cls(directory, program)

    def sources(self) -> dict[Path, str]:
        return {path: path.read_text(encoding="utf-8") for path in sorted(self.directory.rglob("*.crn"))}

    def states(self) -> dict[Path, str]:
        return {path: path.read_text(encoding="utf-8") for path in sorted(self.directory.rglob(STATE_FILE))}

    def write(self, files: Mapping[Path, str]) -> None:
        """Save files, and tell the workspace."""
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            self.workspace.inputs.disk_changed(path)
        self.workspace.queue.finish()

    @contextmanager
    def changed(self, files: Mapping[Path, str]) -> Iterator[None]:
        """Save files for a while. They stay as they are after an exception, so that it can be reproduced."""
        before = {path: path.read_text(encoding="utf-8") for path in files if path.exists()}
        self.write(files)
        yield
        for path in files.keys() - before.keys():
            path.unlink()
            self.workspace.inputs.disk_changed(path)
        self.write(before)

    def diagnostics(self) -> list[Diagnostic]:
        self.workspace.queue.finish()
        reporter = self.workspace.reporter
        return [diagnostic for path in reporter.files() for diagnostic in reporter.diagnostics(path)]

    def plan(self, root: str) -> Plan:
        return plan_directory(self.workspace, self.directory / root)

    def apply(self, root: str) -> None:
        apply(self.workspace, self.directory / root, self.program.state_version)

    def deploy(self) -> None:
        """Apply every root, so that none plans a change."""
        for root in self.roots:
            self.apply(root)
