import sys
from collections.abc import Collection
from typing import TYPE_CHECKING

import click

from agentlint.cli import colour_option, format_option
from agentlint.hosts import HOSTS, declarations

if TYPE_CHECKING:
    from agentlint.rules.registry import Rule

HOST_NAMES = [host.name for host in HOSTS]


def named_rules(names: Collection[str]) -> "list[list[Rule]]":
    """The rules that ids, groups and hosts stand for, by id. A host narrows what the other names give."""
    from agentlint.engine.selection import expand

    hosts = [name for name in names if name in HOST_NAMES]
    ids = expand([name for name in names if name not in hosts] or ["all"])
    found = ([rule for rule in declarations()[id] if not hosts or rule.host in (None, *hosts)] for id in sorted(ids))
    return [rules for rules in found if rules]


@click.command()
@click.argument("names", nargs=-1, metavar="[GROUP|HOST]...")
@format_option("json", "markdown")
@colour_option
def command(names: tuple[str, ...], form: str, colour: str) -> None:
    """List the rules, or those of a group or a host.

    For example: `agentlint rules hooks`, `agentlint rules opencode`.
    """
    from agentlint.output.terminal import Terminal, show
    from agentlint.report.rules import rules_json, rules_text
    from agentlint.rules.docs import reference

    ids = named_rules(names)
    if form == "text":
        show(rules_text(ids, Terminal(sys.stdout, colour)))
    elif form == "json":
        show(rules_json(ids))
    else:
        show(reference([rule for rules in ids for rule in rules]))
