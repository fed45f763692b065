import sys
from typing import Any

import click

from agentlint.cli import colour_option
from agentlint.hosts import FORCEABLE

_FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab")
_FILE = click.Path(dir_okay=False, readable=False)


def _complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from agentlint.engine.selection import selectors

    done, comma, last = typed.rpartition(",")
    return [done + comma + name for name in selectors() if name.startswith(last)]


def _split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for value in values for name in value.split(",") if name.strip())


_RULES: dict[str, Any] = {"multiple": True, "metavar": "RULES", "callback": _split, "shell_complete": _complete}


@click.command()
@click.argument("named", nargs=-1, metavar="[PATH]...", type=click.Path(allow_dash=True, readable=False))
@click.option("--format", "form", type=click.Choice(_FORMATS), default="text", help="The report's format.")
@click.option("--output", type=_FILE, help="Write the report here. The terminal still gets text.")
@click.option("--select", **_RULES, help="Run only these rules or groups; `default` and `all` count too.")
@click.option("--ignore", **_RULES, help="Do not run these rules or groups.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip these paths, written as in .gitignore.")
@click.option("--tracked", is_flag=True, help="See only the files that git tracks.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(FORCEABLE),
    metavar="KIND",
    help=f"Take the named files as this kind: {', '.join(FORCEABLE)}.",
)
@click.option("--stdin-filename", type=_FILE, help="The path that `-` stands for.")
@click.option(
    "--min-severity",
    type=click.Choice(["info", "warning", "error"]),
    default="info",
    help="Show only this level and above. The exit status stays.",
)
@click.option("--user", is_flag=True, help="Check your whole session here: also your own files and installed plugins.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--verbose", is_flag=True, help="Show each info in full.")
@click.option("--statistics", is_flag=True, help="Show a count for each rule in place of the findings.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, which never widen access.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff, also those that guess or grant something.")
@click.option("--diff", is_flag=True, help="Print the fixes as a patch and write nothing. Exit 1 if there are any.")
@click.option("--baseline", type=_FILE, help="Hide the findings that this file records.")
@click.option("--write-baseline", type=_FILE, help="Record the current findings in this file.")
@click.option("--config", type=_FILE, help="Use this file, and not the nearest agentlint.toml or pyproject.toml.")
@colour_option
def command(**options: Any) -> None:
    """Report what Claude Code will do wrong with your files.

    Exit status: 0 passed, 1 findings, 2 could not run.
    """
    from agentlint.cli.checking import CheckOptions, run

    sys.exit(run(CheckOptions(**options)))
