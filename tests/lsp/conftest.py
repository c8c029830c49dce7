"""One server for each editor serves all the tests; each test adds a folder of its own."""

import pytest
import pytest_asyncio

from tests.lsp.editor import capabilities_of, started


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def neovim():
    async with started(capabilities_of("neovim@0.11")) as editor:
        yield editor


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def emacs():
    async with started(capabilities_of("emacs")) as editor:
        yield editor


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def vscode():
    """From before pull diagnostics."""
    async with started(capabilities_of("visual-studio-code")) as editor:
        yield editor


@pytest.fixture(params=["vscode", "neovim", "emacs"])
def editor(request, vscode, neovim, emacs):
    return {"vscode": vscode, "neovim": neovim, "emacs": emacs}[request.param]
