"""`python -m conformance.hosts`: exit 0 if everything holds, 1 if something does not, 2 if the suite could not run."""

import json
import sys
from collections.abc import Iterable
from functools import partial

import click

from agentlint.rules.fixtures import Fixture
from conformance import HarnessError, replay
from conformance.hosts import headers, probe, releases
from conformance.hosts.lists import COMPARISONS
from conformance.outcome import Outcome, side_by_side, tally

HOSTS = click.Choice(list(releases.PACKAGES))


@click.group(invoke_without_command=True)
@click.option("--host", "hosts", multiple=True, type=HOSTS, help="Ask only this program.")
@click.option("--rule", "rules", multiple=True, help="Replay only this rule.")
@click.option("--version", metavar="X.Y.Z|latest", help="The release to ask. [default: the pinned one]")
@click.pass_context
def main(context: click.Context, hosts: tuple[str, ...], rules: tuple[str, ...], version: str | None) -> None:
    """Check agentlint's claims against Codex, OpenCode, Copilot CLI and Gemini CLI.

    With no command, replay each host's observed fixtures, and compare its lists of names and its parser with ours.
    """
    context.obj = version
    if context.invoked_subcommand:
        return
    parts: dict[str, Iterable[Outcome]] = {}
    for host in hosts or releases.PACKAGES:
        release = releases.find(host, version)
        control = probe.control(release)
        fixtures = [each for each in Fixture.every(host) if each.observed and (not rules or each.rule in rules)]
        replay_one = partial(replay.replay_one, probe.remembering(release))
        parts[f"{host} {release.version}, fixtures"] = side_by_side(replay_one, fixtures)
        if not rules:
            parts[f"{host} {release.version}, lists"] = COMPARISONS[host](release, control)
            parts[f"{host} {release.version}, ways to write a file"] = headers.compare(release)
    sys.exit(bool(tally(parts)))


@main.command("probe", context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("host", type=HOSTS)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.pass_obj
def probe_command(version: str | None, host: str, arguments: tuple[str, ...]) -> None:
    """Show what a program does with a folder."""
    print(json.dumps(probe.ask(releases.find(host, version), *arguments), ensure_ascii=False, indent=2))


if __name__ == "__main__":
    try:
        main(prog_name="python -m conformance.hosts")
    except HarnessError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
