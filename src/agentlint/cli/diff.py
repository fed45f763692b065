import sys
from typing import TYPE_CHECKING

import click

from agentlint import UserError
from agentlint.cli import colour_option, format_option
from agentlint.hosts import HOSTS

if TYPE_CHECKING:
    from agentlint.capabilities.change import Change


@click.command()
@click.argument("refs", nargs=-1, metavar="[REF | A..B | A...B | A B]")
@format_option("markdown", "json")
@click.option("--fail-on-widen", is_flag=True, help="Exit 1 if any change widens access, or cannot be judged.")
@click.option("--config", "config_file", metavar="FILE", help="Watch the policy and the tests in this file too.")
@colour_option
def command(refs: tuple[str, ...], form: str, fail_on_widen: bool, config_file: str | None, colour: str) -> None:
    """Show what a change does to what your files allow.

    It compares the whole repository's work tree with REF, which is HEAD by default, or one commit with another.
    """
    from agentlint.output.terminal import Terminal, show
    from agentlint.report.changes import changes_json, changes_markdown, changes_text

    changes, ref = _changes(refs, config_file), "..".join(refs) or "HEAD"
    if form == "text":
        show(changes_text(changes, ref, Terminal(sys.stdout, colour)))
    else:
        show(changes_json(changes, ref) if form == "json" else changes_markdown(changes, ref))
    sys.exit(int(fail_on_widen and any(change.widens for change in changes)))


def _changes(refs: tuple[str, ...], config_file: str | None) -> "list[Change]":
    from contextlib import suppress

    from agentlint import paths
    from agentlint.capabilities.change import in_order
    from agentlint.capabilities.repository import repository_changes
    from agentlint.capabilities.state import State
    from agentlint.claude.capabilities.instructions import instruction_changes
    from agentlint.config import Config
    from agentlint.engine.loosening import finder_in, loosenings
    from agentlint.project import git, history

    root = git.root_of(paths.on_disk("."))
    if root is None:
        raise UserError("`diff` needs a git repository, and this folder is in none")
    with history.states(root, refs) as states:
        # Of the configuration, only what adds readers counts, and it counts for both states.
        config = Config()
        for files in (states.after, states.before):
            with suppress(UserError):
                own = finder_in(files).at(root)
                readers = tuple(dict.fromkeys((*config.also_read_by, *own.also_read_by)))
                config = Config(user_folder=own.user_folder or config.user_folder, also_read_by=readers)
        before, after = (State(HOSTS, files, config) for files in (states.before, states.after))
        groups = [
            *repository_changes(before, after, states.unread),
            *instruction_changes(before.documents, after.documents),
            loosenings(before, after, config_file),
        ]
    return in_order(groups)
