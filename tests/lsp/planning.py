"""An editor that asks for plans, on a copy of the example with a state file."""

import asyncio
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types

from tests.lsp.editor import capabilities_of, started

EXAMPLE = Path(__file__).parents[2] / "examples" / "live"


def copy_example(root):
    return shutil.copytree(EXAMPLE, root / "live") / "shop"


@asynccontextmanager
async def planning_editor(**params):
    """It declares all that plans can use, and counts what it is told."""
    capabilities = capabilities_of("visual-studio-code")
    capabilities.workspace.code_lens = types.CodeLensWorkspaceClientCapabilities(refresh_support=True)
    capabilities.experimental = {"carinaPlansStale": True}
    async with started(capabilities, **params) as editor:
        editor.told = []
        for method in ("carina/plansStale", types.WORKSPACE_CODE_LENS_REFRESH):
            editor.feature(method)(_recorder(editor.told, method))
        yield editor


def _recorder(told, method):
    return lambda _: told.append(method)


def command(editor, name, *arguments, request=None):
    params = types.ExecuteCommandParams(name, list(arguments))
    return asyncio.wrap_future(editor.protocol.send_request(types.WORKSPACE_EXECUTE_COMMAND, params, msg_id=request))


def plan_of(editor, path, request=None):
    return command(editor, "carina.plan", {"uri": path.as_uri()}, request=request)


def totals(plan):
    return {kind: count for kind, count in plan["summary"].items() if count}


async def roots_of(editor, path):
    return (await command(editor, "carina.plans", {"uri": path.as_uri()}))["roots"]


async def planned_lenses(editor, uri):
    """The lenses once the plans have been made."""
    await command(editor, "carina.plans", {"uri": uri})
    return await lenses_of(editor, uri)


async def lenses_of(editor, uri):
    """Each as the start of its line and its title."""
    lenses = await editor.text_document_code_lens_async(types.CodeLensParams(types.TextDocumentIdentifier(uri)))
    lines = editor.texts[uri].split("\n")
    return [(lines[lens.range.start.line].partition(" =")[0], lens.command.title) for lens in lenses]
