"""What `permissions` and `trace` share: the options that describe a session, and the session that they start."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import click

from agentlint import schemas
from agentlint.cli import colour_option, format_option

if TYPE_CHECKING:
    from agentlint.claude.session.session import Session

_MODES = schemas.load("settings")["properties"]["permissions"]["properties"]["defaultMode"]["enum"]
_OPTIONS = (
    click.option("--mode", type=click.Choice(_MODES), help="The session's mode, in place of `defaultMode`."),
    click.option("--agent", metavar="NAME", help="Make the call as this subagent, with its tools, mode and hooks."),
    click.option("--plugin", "plugins", multiple=True, metavar="DIR", help="Load the plugin in this folder too."),
    click.option("--settings", "flagged", metavar="FILE_OR_JSON", help="More settings, as for Claude Code's flag."),
    click.option("--allowed-tools", multiple=True, metavar="RULES", help="More allow rules."),
    click.option("--disallowed-tools", multiple=True, metavar="RULES", help="More deny rules."),
    format_option("json"),
    colour_option,
)


class CallOptions(NamedTuple):
    mode: str | None
    agent: str | None
    plugins: tuple[str, ...]
    flagged: str | None
    allowed_tools: tuple[str, ...]
    disallowed_tools: tuple[str, ...]
    form: str
    colour: str

    def start(self) -> "Session":
        """The session in the working directory."""
        from agentlint import paths
        from agentlint.claude.permissions.arguments import read_rules
        from agentlint.claude.session.start import start_session
        from agentlint.hosts import HOSTS
        from agentlint.project.files import DiskFiles, Files, OverlayFiles
        from agentlint.project.workspace import Workspace

        here = paths.absolute(".")
        rules = [
            *read_rules("allow", self.allowed_tools, "--allowed-tools"),
            *read_rules("deny", self.disallowed_tools, "--disallowed-tools"),
        ]
        files: Files = DiskFiles()
        path = self.flagged and paths.absolute(self.flagged)
        if self.flagged and self.flagged.lstrip().startswith("{"):
            path = f"{here}/--settings"
            files = OverlayFiles(files, {path: os.fsencode(self.flagged)})
        folders = [paths.absolute(folder) for folder in self.plugins]
        return start_session(Workspace(HOSTS, files), here, path, rules, plugin_folders=folders)


def call_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that fill `CallOptions`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
