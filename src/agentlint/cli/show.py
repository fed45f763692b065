import sys
from typing import TYPE_CHECKING, Any

import click

from agentlint import UserError
from agentlint.cli import colour_option, format_option
from agentlint.hosts import HOSTS

if TYPE_CHECKING:
    from agentlint.capabilities.records import Holder
    from agentlint.project.workspace import Workspace


@click.command()
@click.argument("named", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@click.option("--agent", "name", metavar="NAME", help="Give the reason for each thing that this agent ends up with.")
@click.option("--user", is_flag=True, help="Show the whole session here, with your own files and installed plugins.")
@format_option("json")
@colour_option
def command(named: tuple[str, ...], name: str | None, user: bool, form: str, colour: str) -> None:
    """Show what loads, what each agent ends up with, and what runs without asking."""
    from agentlint import paths
    from agentlint.capabilities.snapshot import snapshot
    from agentlint.claude.reports.definitions import KINDS, definitions_data, definitions_text
    from agentlint.config import Finder
    from agentlint.output.json import dump
    from agentlint.output.terminal import Terminal, show
    from agentlint.project.document import Stray
    from agentlint.project.files import FOLDER, DiskFiles
    from agentlint.project.regions import documents_in
    from agentlint.project.workspace import Workspace

    targets, disk = [paths.absolute(path) for path in named or ["."]], DiskFiles()
    folder = targets[0] if disk.kind(targets[0]) == FOLDER else paths.absolute(".")
    workspace = Workspace(HOSTS, disk, Finder(names_in=disk.entries).at(targets[0]), folder if user else None)
    if user and not named and paths.is_within(workspace.home, folder):
        targets = []
    found = documents_in(workspace, targets)
    if named and not user and not any(document.counts for document in found):
        raise UserError("nothing to show in the named paths")
    holders = sorted(snapshot(found), key=lambda each: each.document.path)
    strays = [each for each in found if isinstance(each, Stray) and each.meant in KINDS and each.counts]
    terminal = Terminal(sys.stdout, colour)
    if name is not None:
        from agentlint.claude.reports.agent import agents_data, agents_text

        everyone = [*holders, *_session_agents(workspace, holders)] if user else holders
        chosen = _agents_called(name, everyone)
        show(
            dump({"definitions": agents_data(chosen, everyone)})
            if form == "json"
            else agents_text(chosen, everyone, terminal)
        )
    elif user:
        from agentlint.claude.reports.session import session_data, session_text

        session: dict[str, Any] = session_data(workspace)
        show(
            dump(definitions_data(holders, strays) | {"session": session})
            if form == "json"
            else session_text(session, terminal)
        )
    else:
        show(dump(definitions_data(holders, strays)) if form == "json" else definitions_text(holders, strays, terminal))


def _session_agents(workspace: "Workspace", shown: "list[Holder]") -> "list[Holder]":
    """Those that come from elsewhere than the named paths."""
    from agentlint.claude.capabilities.holders import AgentHolder
    from agentlint.claude.session.session import whole_session

    known = {holder.document.path for holder in shown}
    return [AgentHolder(each) for each in whole_session(workspace).agents.values() if each.document.path not in known]


def _agents_called(name: str, holders: "list[Holder]") -> "list[Holder]":
    """A plugin's agent may be named without its prefix."""
    from agentlint.finding import code
    from agentlint.spelling import near_miss

    agents = [holder for holder in holders if holder.kind == "agent"]
    if chosen := [
        each for each in agents if each.name == name or (each.scope.is_plugin and each.name.endswith(f":{name}"))
    ]:
        return chosen
    meant = near_miss(name, [holder.name for holder in agents])
    hint = f"did you mean {code(meant)}?" if meant else "`agentlint show` lists them"
    raise UserError(f"no agent here is called {code(name)}; {hint}")
