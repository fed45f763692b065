import sys

import click

from agentlint.cli import colour_option


def _complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from agentlint.hosts import all_rules

    return [id for id in all_rules() if id.startswith(typed)]


@click.command()
@click.argument("rule", shell_complete=_complete)
@colour_option
def command(rule: str, colour: str) -> None:
    """Show one rule: its consequence, examples and evidence."""
    from agentlint.engine.selection import expand
    from agentlint.hosts import all_rules
    from agentlint.output.terminal import Terminal, show
    from agentlint.report.rules import explanation, rules_text

    terminal, rules = Terminal(sys.stdout, colour), [all_rules()[id] for id in sorted(expand([rule]))]
    show(explanation(rules[0], terminal) if rules[0].id == rule else rules_text(rules, terminal))
