import sys

import click

from agentlint.cli import colour_option


@click.command()
@click.option("--format", "form", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@colour_option
def command(form: str, colour: str) -> None:
    """List the rules."""
    from agentlint.hosts import all_rules
    from agentlint.output.terminal import Terminal, show
    from agentlint.report.rules import rules_json, rules_text
    from agentlint.rules.docs import reference

    rules = all_rules().values()
    if form == "text":
        show(rules_text(rules, Terminal(sys.stdout, colour)))
    else:
        show(rules_json(rules) if form == "json" else reference(rules))
