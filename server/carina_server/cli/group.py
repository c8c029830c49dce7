"""Finds the commands, and loads only the one that was asked for."""

import os
import pkgutil
from glob import glob
from importlib import import_module

import click

from carina_analysis.workspace.files import CannotRun
from carina_server.cli import commands
from carina_server.cli.status import Status
from carina_server.cli.terminal import printable

_SHELL_LEAVES_WILDCARDS = os.name == "nt"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="carina-ls", message="%(package)s %(version)s")
def _group() -> None:
    """A language server and checker for Carina. With no command, it serves on stdio."""


def dispatch(arguments: list[str]) -> int:
    """A command returns its exit status, or raises `CannotRun` with a message for the user."""
    if _SHELL_LEAVES_WILDCARDS:
        arguments = [each for argument in arguments for each in _expanded(argument)]
    # Not `_group.main()`: it answers Ctrl-C and a closed pipe with the status that means findings.
    try:
        with _group.make_context("carina-ls", arguments) as context:
            return int(_group.invoke(context) or Status.FINE)
    except click.exceptions.Exit as request:
        return request.exit_code
    except click.ClickException as error:
        error.show()
    except CannotRun as error:
        click.echo(f"carina-ls: {printable(str(error))}", err=True)
    return Status.COULD_NOT_RUN


def _expanded(argument: str) -> list[str]:
    """The paths that a pattern matches. Like a Unix shell, it leaves one that matches nothing as it is."""
    is_pattern = "*" in argument or "?" in argument
    return (is_pattern and sorted(glob(argument, recursive=True))) or [argument]  # noqa: PTH207
