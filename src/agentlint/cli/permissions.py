import os
import sys

import click

from agentlint import schemas
from agentlint.cli import colour_option
from agentlint.hosts import HOSTS

_MODES = schemas.load("settings")["properties"]["permissions"]["properties"]["defaultMode"]["enum"]


@click.command()
@click.argument("text", metavar="CALL")
@click.option("--mode", type=click.Choice(_MODES), help="The session's mode, in place of `defaultMode`.")
@click.option("--agent", metavar="NAME", help="Make the call as this subagent, with its tools and mode.")
@click.option("--settings", "flagged", metavar="FILE_OR_JSON", help="More settings, as for Claude Code's flag.")
@click.option("--allowed-tools", multiple=True, metavar="RULES", help="More allow rules.")
@click.option("--disallowed-tools", multiple=True, metavar="RULES", help="More deny rules.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@colour_option
def command(
    text: str,
    mode: str | None,
    agent: str | None,
    flagged: str | None,
    allowed_tools: tuple[str, ...],
    disallowed_tools: tuple[str, ...],
    form: str,
    colour: str,
) -> None:
    """Say whether a call is allowed, asks or is denied, and why.

    CALL is written like a rule: 'Bash(git push)', 'Edit(src/app.py)', 'WebFetch(https://example.com)', 'Agent(NAME)',
    'Skill(NAME)' or mcp__SERVER__TOOL. The exit status is 0 whatever the decision.
    """
    from agentlint import paths
    from agentlint.claude.permissions.answer import answer
    from agentlint.claude.permissions.arguments import read_call, read_rules
    from agentlint.claude.reports.permissions import answer_json, answer_text
    from agentlint.claude.session.start import start_session
    from agentlint.output.terminal import Terminal, show
    from agentlint.project.files import DiskFiles, Files, OverlayFiles
    from agentlint.project.workspace import Workspace

    here = paths.absolute(".")
    call = read_call(text, here)
    rules = [
        *read_rules("allow", allowed_tools, "--allowed-tools"),
        *read_rules("deny", disallowed_tools, "--disallowed-tools"),
    ]
    files: Files = DiskFiles()
    path = flagged and paths.absolute(flagged)
    if flagged and flagged.lstrip().startswith("{"):
        path = f"{here}/--settings"
        files = OverlayFiles(files, {path: os.fsencode(flagged)})
    found = answer(start_session(Workspace(HOSTS, files), here, path, rules), call, mode, agent)
    show(answer_json(found) if form == "json" else answer_text(found, Terminal(sys.stdout, colour)))
