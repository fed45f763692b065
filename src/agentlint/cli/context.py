import sys

import click

from agentlint.cli import colour_option, format_option
from agentlint.hosts import HOSTS


@click.command()
@click.option("--touch", "touched", multiple=True, metavar="PATH", help="Add what reading this file brings in.")
@click.option("--agent", metavar="NAME", help="Ask about this subagent, in place of the main conversation.")
@click.option("--model", metavar="MODEL", help="The session's model, which sets the skill listing's budget.")
@click.option("--user", is_flag=True, help="Add your own and the managed files, and the plugins that you have enabled.")
@click.option("--all", "is_whole", is_flag=True, help="List every part, however many there are.")
@format_option("json")
@colour_option
def command(
    touched: tuple[str, ...], agent: str | None, model: str | None, user: bool, is_whole: bool, form: str, colour: str
) -> None:
    """Show what the model is sent before the first word, and what is left out.

    It answers for a session that starts in this folder.
    """
    from agentlint import paths
    from agentlint.claude.instructions.survey import Survey
    from agentlint.claude.reports.context import context_json, context_text
    from agentlint.claude.session.start import start_session
    from agentlint.output.terminal import Terminal, show
    from agentlint.project.files import DiskFiles
    from agentlint.project.workspace import Workspace

    here = paths.absolute(".")
    session = start_session(Workspace(HOSTS, DiskFiles()), here, with_user=user)
    survey = Survey(session, here, [paths.absolute(path) for path in touched], agent, model)
    show(
        context_json(survey)
        if form == "json"
        else context_text(survey, Terminal(sys.stdout, colour), is_whole=is_whole)
    )
