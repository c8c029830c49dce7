"""What the editor can do, asked in one place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from lsprotocol import types
from pygls.capabilities import ServerCapabilitiesBuilder, get_capability  # type: ignore[attr-defined]

_VS_CODES = ("Visual Studio Code", "Code - OSS", "VSCodium", "code-server", "Cursor", "Windsurf")


@dataclass(frozen=True)
class Client:
    """The capabilities of the editor that the server cares about."""

    encoding: str
    """The unit of columns: "utf-8", "utf-16" or "utf-32"."""
    markdown_hover: bool
    markdown_completion: bool
    snippets: bool
    suggests_again: bool
    """It has VS Code's command that reopens the list of completions, which other editors would send back to us."""
    pulls_diagnostics: bool
    """A client that cannot be told to pull again would miss what an edit does to other files, so it is pushed to."""
    checks_versions: bool
    related_information: bool
    diagnostic_tags: Sequence[types.DiagnosticTag]
    refreshes_hints: bool
    refreshes_tokens: bool
    nests_symbols: bool
    parameter_offsets: bool
    versions_edits: bool
    takes_action_literals: bool
    """It takes a code action with its edit, and not only a command."""
    resolves_edits: bool
    """It asks for the edit of a code action once the user has chosen it."""
    applies_edits: bool
    creates_files: bool
    refreshes_lenses: bool
    awaits_lenses: bool
    """It may not ask for lenses again when told to. Neovim 0.12 does so only until the buffer's first edit."""
    shows_documents: bool
    shows_progress: bool
    follows_plans: bool
    """It wants `carina/plansStale`."""
    watches_files: bool
    gives_settings: bool
    subscribes_to_settings: bool

    @classmethod
    def of(cls, params: types.InitializeParams) -> Self:
        capabilities = params.capabilities
        experimental = capabilities.experimental

        def has(name: str) -> bool:
            return bool(get_capability(capabilities, name))

        def known_formats(name: str) -> list[types.MarkupKind]:
            return [each for each in get_capability(capabilities, name) or () if isinstance(each, types.MarkupKind)]

        formats = known_formats("text_document.hover.content_format")
        item_formats = known_formats("text_document.completion.completion_item.documentation_format")
        tags = get_capability(capabilities, "text_document.publish_diagnostics.tag_support.value_set") or ()
        # Asked to refresh, Neovim 0.12 pulls the workspace and then ignores what that says of its open buffers.
        is_neovim = params.client_info is not None and params.client_info.name == "Neovim"
        pulls_again = has("workspace.diagnostics.refresh_support") and not is_neovim
        takes_literals = has("text_document.code_action.code_action_literal_support")
        resolved = get_capability(capabilities, "text_document.code_action.resolve_support.properties") or ()
        file_operations = get_capability(capabilities, "workspace.workspace_edit.resource_operations") or ()
        return cls(
            encoding=types.PositionEncodingKind(ServerCapabilitiesBuilder.choose_position_encoding(capabilities)).value,
            markdown_hover=types.MarkupKind.Markdown in formats[:1],
            markdown_completion=types.MarkupKind.Markdown in item_formats[:1],
            snippets=has("text_document.completion.completion_item.snippet_support"),
            suggests_again=params.client_info is not None and params.client_info.name.startswith(_VS_CODES),
            pulls_diagnostics=has("text_document.diagnostic") and pulls_again,
            checks_versions=has("text_document.publish_diagnostics.version_support"),
            related_information=has("text_document.publish_diagnostics.related_information"),
            diagnostic_tags=tags,
            refreshes_hints=has("workspace.inlay_hint.refresh_support"),
            refreshes_tokens=has("workspace.semantic_tokens.refresh_support"),
            nests_symbols=has("text_document.document_symbol.hierarchical_document_symbol_support"),
            parameter_offsets=has(
                "text_document.signature_help.signature_information.parameter_information.label_offset_support"
            ),
            versions_edits=has("workspace.workspace_edit.document_changes"),
            takes_action_literals=takes_literals,
            resolves_edits=takes_literals and "edit" in resolved,
            applies_edits=has("workspace.apply_edit"),
            creates_files="create" in file_operations,
            refreshes_lenses=has("workspace.code_lens.refresh_support"),
            awaits_lenses=is_neovim or not has("workspace.code_lens.refresh_support"),
            shows_documents=has("window.show_document.support"),
            shows_progress=has("window.work_done_progress"),
            follows_plans=isinstance(experimental, dict) and experimental.get("carinaPlansStale") is True,
            watches_files=has("workspace.did_change_watched_files.dynamic_registration"),
            gives_settings=has("workspace.configuration"),
            subscribes_to_settings=has("workspace.did_change_configuration.dynamic_registration"),
        )
