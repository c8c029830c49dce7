"""A `?` after each value that could not be checked."""

from pathlib import Path

from lsprotocol import types

from carina_analysis.workspace.reports import REMEDIES, Unchecked
from carina_server.lsp.session import Session


def register(session: Session) -> None:
    shown: dict[Path, list[Unchecked]] = {}
    """The points that the client has. After its own edit it asks again unprompted."""

    def points(path: Path) -> list[Unchecked]:
        return session.workspace.unchecked(path) if session.settings.hints.unchecked else []

    @session.server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    def on_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        path, wanted = session.buffers.path(params.text_document.uri), params.range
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
        ]

    def review(path: Path) -> None:
        if path in shown and shown[path] != points(path):
            del shown[path]
            session.refresh(types.WORKSPACE_INLAY_HINT_REFRESH)

    def forget(path: Path) -> None:
        shown.pop(path, None)

    session.on_buffer.append(forget)
    if session.client.refreshes_hints:
        session.scheduler.reviewers.append(review)
        session.on_settings.append(lambda: session.scheduler.changed(*shown))


def _tooltip(point: Unchecked) -> str:
    return f"Not checked against {point.expected} ({point.reason}). {REMEDIES[point.reason]}"
