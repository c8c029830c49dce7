"""`carina-ls explain`."""

import click

from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.workspace.files import CannotRun
from carina_analysis.workspace.workspace import Options
from carina_server.cli.options import schema_options
from carina_server.cli.pages import pages
from carina_server.cli.status import Status
from carina_server.cli.terminal import wants_colour


@click.command("explain")
@click.argument("code", required=False)
@schema_options
def command(code: str | None, options: Options) -> int:
    """Show what a diagnostic code means and how to mend it. With no CODE, list them all."""
    known = pages()
    if code is None:
        width = max(map(len, known))
        for name, page in sorted(known.items()):
            print(f"{name:{width}}  {Code(name).severity:7}  {page.gist}")
    elif code in known:
        _show(f"# {code} ({Code(code).severity})\n\n{known[code].markdown}")
    else:
        near = nearest(code.lower(), known) if code.lower() not in known else code.lower()
        unknown = f"there is no code `{code}`"
        raise CannotRun(suggesting(unknown, near) if near else f"{unknown}; `carina-ls explain` lists them")
    return Status.FINE


def _show(markdown: str) -> None:
    if not wants_colour():
        print(markdown)
        return
    from rich.console import Console  # Slow to load, and of no use to a pipe.
    from rich.markdown import Markdown

    Console().print(Markdown(markdown, code_theme="ansi_dark"))
