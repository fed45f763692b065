"""The command line. Each command is a module of its name, imported only when it runs."""

import gc
import io
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import click

from agentlint import UserError, __version__
from agentlint.source import printable

COMMANDS = (
    "check",
    "init",
    "show",
    "context",
    "permissions",
    "trace",
    "test",
    "diff",
    "new",
    "rules",
    "explain",
    "schema",
    "hook",
    "lsp",
)

colour_option = click.option(
    "--color",
    "colour",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="Whether to use colour. `auto` obeys NO_COLOR.",
)


def format_option(*others: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`--format`, which is `text` or one of the others."""
    return click.option("--format", "form", type=click.Choice(["text", *others]), default="text", show_default=True)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"agentlint.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        status = 2
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            _drop_output()
            status = 141
        except KeyboardInterrupt:
            status = 130
        except OSError as error:
            _drop_output()
            complain(f"{error.filename or 'cannot write the output'}: {error.strerror}")
        except UserError as error:
            complain(str(error))
        raise click.exceptions.Exit(status)


def complain(message: str) -> None:
    from agentlint.output.terminal import inert

    click.echo(f"agentlint: {inert(printable(message))}", err=True)


def _drop_output() -> None:
    """Python flushes stdout as it exits, and would fail on it a second time."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="agentlint")
def cli() -> None:
    """Tells you what Claude Code will really do with your agents, and with the files around them."""


def main() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, as by `>&-`.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115 - it lasts for the run
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A run is short, and a large one collects between its batches. Freezing spares the collection at exit.
    gc.disable()
    try:
        cli(prog_name="agentlint")
    finally:
        gc.freeze()
