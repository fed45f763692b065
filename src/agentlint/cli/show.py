import sys

import click

from agentlint import UserError
from agentlint.cli import colour_option
from agentlint.hosts import HOSTS


@click.command()
@click.argument("named", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@click.option("--agent", "name", metavar="NAME", help="Give the reason for each thing that this agent ends up with.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@colour_option
def command(named: tuple[str, ...], name: str | None, form: str, colour: str) -> None:
    """Show what loads, and what each agent ends up with."""
    from agentlint import paths
    from agentlint.claude.capabilities import snapshot
    from agentlint.claude.reports.definitions import KINDS, definitions_json, definitions_text
    from agentlint.config import Finder
    from agentlint.finding import code
    from agentlint.output.terminal import Terminal, show
    from agentlint.project.document import Stray
    from agentlint.project.files import DiskFiles
    from agentlint.project.regions import documents_in
    from agentlint.project.workspace import Workspace
    from agentlint.spelling import near_miss

    targets, disk = [paths.absolute(path) for path in named or ["."]], DiskFiles()
    found = documents_in(Workspace(HOSTS, disk, Finder(names_in=disk.entries).at(targets[0])), targets)
    if named and not any(document.counts for document in found):
        raise UserError("nothing to show in the named paths")
    holders = sorted((each for each in snapshot(found) if each.kind in KINDS), key=lambda each: each.document.path)
    terminal = Terminal(sys.stdout, colour)
    if name is None:
        strays = [each for each in found if isinstance(each, Stray) and each.meant in KINDS and each.counts]
        show(definitions_json(holders, strays) if form == "json" else definitions_text(holders, strays, terminal))
        return
    from agentlint.claude.reports.agent import agents_json, agents_text

    chosen = [holder for holder in holders if holder.agent and name in (holder.name, holder.agent.name)]
    if not chosen:
        meant = near_miss(name, [holder.name for holder in holders if holder.agent])
        hint = f"did you mean {code(meant)}?" if meant else "`agentlint show` lists them"
        raise UserError(f"no agent here is called {code(name)}; {hint}")
    show(agents_json(chosen, holders) if form == "json" else agents_text(chosen, holders, terminal))
