import sys

import click

from agentlint import UserError
from agentlint.cli import colour_option
from agentlint.cli.rules import HOST_NAMES, named_rules
from agentlint.hosts import all_rules


def _complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [id for id in all_rules() if id.startswith(typed)]


@click.command()
@click.argument("rule", shell_complete=_complete)
@click.option("--host", type=click.Choice(HOST_NAMES), help="Show this host's example, where several have the rule.")
@colour_option
def command(rule: str, host: str | None, colour: str) -> None:
    """Show one rule: its consequence, examples and evidence."""
    from agentlint.output.terminal import Terminal, show
    from agentlint.report.rules import explanation, rules_text

    terminal, ids = Terminal(sys.stdout, colour), named_rules([rule, host] if host else [rule])
    if not ids:
        raise UserError(f"`{rule}` does not apply to {host}; `agentlint rules {host}` lists the rules that do")
    show(explanation(ids[0], terminal) if ids[0][0].id == rule else rules_text(ids, terminal))
