"""A `?` after each value that could not be checked, inferred types and folded values."""

from pathlib import Path

from lsprotocol import types

from carina_analysis.ide.inlay_hints import InlayHint, inlay_hints
from carina_analysis.workspace.reports import REMEDIES, Unchecked
from carina_server.lsp.session import Session

_REMEMBERED_RANGES = 4


def register(session: Session) -> None:
    shown: dict[Path, list[Unchecked]] = {}
    """The points that the client has. After its own edit it asks again unprompted."""
    inferred: dict[Path, list[tuple[int, int, list[InlayHint]]]] = {}
    """The ranges that it asked for last, with their types and values."""

    def wanted_inlays(path: Path, start: int, end: int) -> list[InlayHint]:
        switches = {"type": session.settings.hints.types, "value": session.settings.hints.values}
        found = inlay_hints(session.workspace, path, start, end) if any(switches.values()) else []
        return [inlay for inlay in found if switches[inlay.kind]]

    def inferences(path: Path, wanted: types.Range) -> list[types.InlayHint]:
        if (document := session.workspace.document(path)) is None:
            return []
        start, end = session.offset(document, wanted.start), session.offset(document, wanted.end)
        found = wanted_inlays(path, start, end)
        inferred[path] = [(start, end, found), *inferred.get(path, [])][:_REMEMBERED_RANGES]
        return [
            types.InlayHint(
                session.span(document, inlay.offset, inlay.offset).start,
                inlay.label,
                types.InlayHintKind.Type if inlay.kind == "type" else None,
                padding_left=inlay.kind == "value",
            )
            for inlay in found
        ]

    def points(path: Path) -> list[Unchecked]:
        return session.workspace.reporter.unchecked(path) if session.settings.hints.unchecked else []

    @session.server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def on_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        path, wanted = session.buffers.path(params.text_document.uri), params.range
        await session.scheduler.checked(path)
        shown[path] = points(path)
        tooltips: dict[tuple[int, int], dict[str, None]] = {}
        for point in shown[path]:
            if wanted.start.line <= point.location.end.line <= wanted.end.line:
                end = session.position(path, point.location.end)
                if wanted.start <= end <= wanted.end:
                    tooltips.setdefault((end.line, end.character), {})[_tooltip(point)] = None
        return [
            types.InlayHint(types.Position(*end), "?", types.InlayHintKind.Type, tooltip="\n\n".join(texts))
            for end, texts in tooltips.items()
        ] + inferences(path, wanted)

    def review(path: Path) -> None:
        differs = (found != wanted_inlays(path, start, end) for start, end, found in inferred.get(path, ()))
        if path in shown and (shown[path] != points(path) or any(differs)):
            forget(path)
            session.refresh(types.WORKSPACE_INLAY_HINT_REFRESH)

    def forget(path: Path) -> None:
        shown.pop(path, None)
        inferred.pop(path, None)

    session.on_buffer.append(forget)
    if session.client.refreshes_hints:
        session.scheduler.on_file_checked.append(review)
        session.on_settings.append(lambda: session.scheduler.changed(*shown))


def _tooltip(point: Unchecked) -> str:
    return f"Not checked against {point.expected} ({point.reason}). {REMEDIES[point.reason]}"
