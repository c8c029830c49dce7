"""The signature of the call being typed."""

from lsprotocol import types

from carina_analysis.ide.signature_help import signature_at
from carina_server.lsp.session import Session


def register(session: Session) -> None:
    options = types.SignatureHelpOptions(trigger_characters=["(", ","], retrigger_characters=[")"])

    def label(text: str, start: int, end: int) -> str | tuple[int, int]:
        if not session.client.parameter_offsets:
            return text[start:end]
        return session.width(text[:start]), session.width(text[:end])

    @session.server.feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, options)
    def on_signature(params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        cursor = session.cursor(params.text_document, params.position)
        if cursor is None or (found := signature_at(session.workspace, cursor.path, cursor.offset)) is None:
            return None
        parameters = [types.ParameterInformation(label(found.label, *where)) for where in found.parameters]
        signature = types.SignatureInformation(found.label, found.summary, parameters)
        return types.SignatureHelp([signature], active_signature=0, active_parameter=found.active)
