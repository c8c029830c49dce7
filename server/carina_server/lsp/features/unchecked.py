"""The request `carina/unchecked`: the `?` points of a directory, for a status bar."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from carina_analysis.workspace.reports import REMEDIES
from carina_server.lsp.scheduler import give_way
from carina_server.lsp.session import Session

UNCHECKED = "carina/unchecked"


def register(session: Session) -> None:
    @session.server.feature(UNCHECKED)
    async def on_unchecked(params: Any) -> list[dict[str, object]]:
        if not isinstance(uri := getattr(params, "uri", None), str):
            raise JsonRpcInvalidParams('The parameters must be {"uri": …}, naming a file or its directory.')
        await session.scheduler.settled()
        workspace, directory = session.workspace, session.directory(uri)
        found: list[dict[str, object]] = []
        for path in sorted({path for view in workspace.views(directory) for path in view.index.documents}):
            found += [
                {
                    "location": session.location(point.location),
                    "expected": point.expected,
                    "reason": point.reason.value,
                    "remedy": REMEDIES[point.reason],
                }
                for point in workspace.reporter.unchecked(path)
            ]
            await give_way()
        return found
