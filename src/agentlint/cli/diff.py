import sys

import click

from agentlint import UserError
from agentlint.cli import colour_option
from agentlint.hosts import HOSTS


@click.command()
@click.argument("ref", default="HEAD")
@click.option("--format", "form", type=click.Choice(["text", "markdown", "json"]), default="text", show_default=True)
@click.option("--fail-on-widen", is_flag=True, help="Exit 1 if any change widens access.")
@colour_option
def command(ref: str, form: str, fail_on_widen: bool, colour: str) -> None:
    """Show what changed in capability since a git ref.

    It compares the whole repository's work tree with REF, which is HEAD by default.
    """
    from agentlint import capabilities, config, paths
    from agentlint.output.terminal import Terminal, show
    from agentlint.project import git, history
    from agentlint.project.regions import documents_in
    from agentlint.project.workspace import Workspace
    from agentlint.report.changes import changes_json, changes_markdown, changes_text

    root = git.root_of(paths.absolute("."))
    if root is None:
        raise UserError("`diff` needs a git repository, and this folder is in none")
    settings = config.load(root)
    with history.commit_files(root, ref) as past:
        before, after = (
            documents_in(Workspace(HOSTS, files, settings), [root]) for files in (past, history.work_tree(root))
        )
        changes = capabilities.changes(before, after)
    if form == "text":
        show(changes_text(changes, ref, Terminal(sys.stdout, colour)))
    else:
        show(changes_json(changes, ref) if form == "json" else changes_markdown(changes, ref))
    sys.exit(int(fail_on_widen and any(change.widens for change in changes)))
