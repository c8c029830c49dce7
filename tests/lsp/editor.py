"""A pytest-lsp client that keeps its own text of each buffer and counts columns as its editor does."""

import asyncio
import sys
from collections import Counter
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from carina_server.lsp.protocol import tolerant_converter

SERVER = str(Path(sys.executable).with_name("carina-ls"))
PATIENCE = 30
WIDE = "/* 日本語 🚀🌏 */"
"""Text whose width differs in each encoding."""

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def capabilities_of(profile):
    if profile != "vscode":
        return client_capabilities(profile)
    # pytest-lsp's profile predates what VS Code has declared since 1.68.
    capabilities = client_capabilities("visual-studio-code")
    capabilities.text_document.diagnostic = types.DiagnosticClientCapabilities()
    capabilities.workspace.diagnostics = types.DiagnosticWorkspaceClientCapabilities(refresh_support=True)
    capabilities.workspace.inlay_hint = types.InlayHintWorkspaceClientCapabilities(refresh_support=True)
    return capabilities


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8", newline="")


def uri_of(file):
    return file if isinstance(file, str) else file.as_uri()


def folder(path):
    return types.WorkspaceFolder(uri_of(path), "folder")


async def until(holds):
    async with asyncio.timeout(PATIENCE):
        while not holds():
            await asyncio.sleep(0.005)


class Editor(LanguageClient):
    def __init__(self):
        super().__init__(converter_factory=tolerant_converter)
        self.texts, self.versions, self.registrations = {}, Counter(), {}
        self.publications = []
        self.hint_refreshes = 0

        def published(params):
            self.publications.append(params)
            self.diagnostics[params.uri] = params.diagnostics

        def registered(params):
            self.registrations.update({each.method: each.register_options for each in params.registrations})

        def refresh_hints(_):
            self.hint_refreshes += 1

        ours = {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: published,
            types.CLIENT_REGISTER_CAPABILITY: registered,
            types.WORKSPACE_INLAY_HINT_REFRESH: refresh_hints,
        }
        register_lsp_features(self, DEFAULT_CLIENT_FEATURES | ours)

    @property
    def exit_status(self):
        return self._server.returncode

    def change_folders(self, added=(), removed=()):
        event = types.WorkspaceFoldersChangeEvent([*map(folder, added)], [*map(folder, removed)])
        self.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

    def open(self, file, text=None):
        uri = uri_of(file)
        self.texts[uri] = file.read_bytes().decode() if text is None else text
        self.versions[uri] += 1
        item = types.TextDocumentItem(uri, "carina", self.versions[uri], self.texts[uri])
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri

    def close(self, uri):
        del self.texts[uri]
        self.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    def change(self, uri, *changes):
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(version=self.versions[uri], uri=uri)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def edit(self, uri, *replacements):
        """Each pair of arguments is the old text and the new; all go in one notification."""
        changes = []
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            changes.append(types.TextDocumentContentChangePartial(range=self.range(uri, old), text=new))
            self.texts[uri] = self.texts[uri].replace(old, new, 1)
        self.change(uri, *changes)

    def range_in(self, text, needle):
        codec, unit = _CODECS[self.offered.position_encoding]

        def position(offset):
            lines = text[:offset].split("\n")
            return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit)

        start = text.index(needle)
        return types.Range(position(start), position(start + len(needle)))

    def range(self, uri, needle):
        return self.range_in(self.texts[uri], needle)

    def codes(self, file):
        return [found.code for found in self.diagnostics.get(uri_of(file), ())]

    async def shows(self, file, *codes):
        """Waits until just these findings have been pushed for the file."""
        try:
            await until(lambda: self.codes(file) == list(codes))
        except TimeoutError:
            raise AssertionError(f"{file} shows {self.diagnostics.get(uri_of(file))}, not {codes}") from None
        return self.diagnostics.get(uri_of(file), ())

    async def hover(self, uri, needle):
        params = types.HoverParams(types.TextDocumentIdentifier(uri), self.range(uri, needle).start)
        return await self.text_document_hover_async(params)

    async def complete(self, uri, after):
        params = types.CompletionParams(types.TextDocumentIdentifier(uri), self.range(uri, after).end)
        return await self.text_document_completion_async(params)

    async def hints(self, uri, within=None):
        params = types.InlayHintParams(types.TextDocumentIdentifier(uri), self.range(uri, within or self.texts[uri]))
        return list(await self.text_document_inlay_hint_async(params))

    async def pull(self, uri, previous=None):
        params = types.DocumentDiagnosticParams(types.TextDocumentIdentifier(uri), previous_result_id=previous)
        return await self.text_document_diagnostic_async(params)

    async def pull_all(self, previous=()):
        known = [types.PreviousResultId(report.uri, report.result_id) for report in previous]
        answer = await self.workspace_diagnostic_async(types.WorkspaceDiagnosticParams(known))
        return {report.uri: report for report in answer.items}


@asynccontextmanager
async def started(capabilities, command=(SERVER,), **params):
    editor = Editor()
    await editor.start_io(*command)
    try:
        async with asyncio.timeout(PATIENCE):
            answer = await editor.initialize_session(types.InitializeParams(capabilities, **params))
        editor.offered = answer.capabilities
        yield editor
        async with asyncio.timeout(PATIENCE):
            await editor.shutdown_session()
        assert editor.exit_status == 0
    finally:
        if editor.exit_status is None:
            editor._server.kill()
        await editor.stop()
