import sys
from typing import Any

import click

from agentlint.cli.calling import CallOptions, call_options


@click.command()
@click.argument("text", metavar="CALL")
@call_options
def command(text: str, **given: Any) -> None:
    """Say whether a call is allowed, asks or is denied, and why.

    CALL is written like a rule: 'Bash(git push)', 'Edit(src/app.py)', 'WebFetch(https://example.com)', 'Agent(NAME)',
    'Skill(NAME)' or mcp__SERVER__TOOL. The exit status is 0 whatever the decision.
    """
    from agentlint import paths
    from agentlint.claude.permissions.answer import answer
    from agentlint.claude.permissions.arguments import read_call
    from agentlint.claude.permissions.caller import Caller
    from agentlint.claude.reports.permissions import answer_json, answer_text
    from agentlint.output.terminal import Terminal, show

    options = CallOptions(**given)
    call = read_call(text, paths.absolute("."))
    found = answer(Caller(options.start(), options.mode, options.agent), call)
    show(answer_json(found) if options.form == "json" else answer_text(found, Terminal(sys.stdout, options.colour)))
