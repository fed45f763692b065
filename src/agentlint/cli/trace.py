import sys
from typing import Any

import click

from agentlint.cli.calling import CallOptions, call_options


@click.command()
@click.argument("text", metavar="[CALL]", required=False)
@click.option("--run", "runs", is_flag=True, help="RUN the hooks that fire, as you, and read their answers.")
@click.option("--event", metavar="NAME", default="PreToolUse", help="Follow another event, such as SessionStart.")
@click.option("--input", "fields", metavar="JSON", help="More fields of the tool's input, or of the event's.")
@click.option("--skill", metavar="NAME", help="Take this skill as invoked, so that its hooks count.")
@call_options
def command(text: str | None, runs: bool, event: str, fields: str | None, skill: str | None, **given: Any) -> None:
    """Follow a call through the hooks, and say why each fires or not.

    CALL is written as for `permissions`. Nothing runs unless you pass --run. That runs this folder's hooks, and your
    own, with no sandbox, so use it only on files that you trust. The call itself is never made. The exit status is 0
    whatever the decision.
    """
    from agentlint import paths
    from agentlint.claude.permissions.arguments import read_call, read_fields
    from agentlint.claude.trace.follow import Course, Occasion
    from agentlint.claude.trace.report import trace_data, trace_lines
    from agentlint.output.json import dump
    from agentlint.output.terminal import Terminal, show

    options = CallOptions(**given)
    call = None if text is None else read_call(text, paths.absolute("."))
    more = {} if fields is None else read_fields(fields)
    occasion = Occasion(event, call, more, options.mode, options.agent, skill)
    trace = Course(options.start(), occasion).follow(runs=runs)
    terminal = Terminal(sys.stdout, options.colour)
    show(dump(trace_data(trace)) if options.form == "json" else terminal.render(trace_lines(trace, terminal)))
