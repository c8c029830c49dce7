"""`carina-ls serve`."""

import click

from carina_analysis.workspace.workspace import Options
from carina_server.cli.options import schema_options


@click.command("serve")
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted for editors that pass it.")
@click.option("--clientProcessId", "editor_process", type=int, metavar="PID", help="End when this process does.")
@schema_options
def command(options: Options, editor_process: int | None) -> int:
    """Run the language server on stdin and stdout."""
    from carina_server.lsp.server import serve  # `--help` loads every command, and needs no protocol library.

    return serve(options, editor_process)
