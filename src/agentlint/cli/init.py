import os
import sys

import click

from agentlint import UserError

_CONFIG, _BASELINE = "agentlint.toml", "agentlint-baseline.json"
_TEMPLATE = """\
# `agentlint rules` lists the rules and their groups.
# ignore = ["yaml-repaired"]
# exclude = ["drafts/"]

# What agents may never do, and which calls must be refused. `agentlint test` checks the second.
# [[policy]]
# paths = [".claude/agents/review*"]
# forbidden-tools = ["Bash", "Edit", "Write"]
#
# [[test]]
# call = "Bash(git push --force)"
# expect = "deny"
"""


@click.command()
def command() -> None:
    """Set agentlint up in this folder, so that `check` passes.

    It writes agentlint.toml and, if there are errors, a baseline that accepts them for now. It never overwrites or
    hides a configuration.
    """
    from agentlint import config, paths
    from agentlint.engine import baseline
    from agentlint.engine.run import check
    from agentlint.finding import Severity, count
    from agentlint.hosts import HOSTS
    from agentlint.output.paths import shown_path
    from agentlint.output.terminal import Line, Terminal, show
    from agentlint.project import writing
    from agentlint.project.files import DiskFiles
    from agentlint.project.workspace import Workspace

    here = paths.absolute(".")
    current = config.load(here)
    if current.folder is not None:
        place = "this folder" if current.folder == here else shown_path(current.folder)
        raise UserError(f"{place} has a configuration already; to accept today's errors, use `check --write-baseline`")
    outcome = check(Workspace(HOSTS, DiskFiles(), current), [here])
    if outcome.crashes:
        raise UserError(f"a bug in agentlint kept it from checking {outcome.crashes[0]}, so nothing is written")
    own = [each for each in outcome.findings if current.at(paths.parent(each.place.path)) is current]
    errors = [each for each in own if each.severity is Severity.ERROR]
    for name in (_CONFIG, _BASELINE) if errors else (_CONFIG,):
        if os.path.lexists(name):
            raise UserError(f"{name} exists, and is left as it is")
    steps = [
        "Add the pre-commit hook or the GitHub Action; the README shows both.",
        "`agentlint show` says what loads.",
    ]
    done, text = f"Wrote {_CONFIG}. There are no errors in {count(len(outcome.files), 'file')}.", _TEMPLATE
    if errors:
        baseline.write(f"{here}/{_BASELINE}", outcome._replace(findings=errors), current, [here])
        text = f'baseline = "{_BASELINE}"\n\n{_TEMPLATE}'
        done = f"Wrote {_CONFIG}, and {_BASELINE} with today's {count(len(errors), 'error')}. Only new ones will fail."
        steps.insert(0, f"Those errors still cost you something. To see them, remove the `baseline` line of {_CONFIG}.")
    writing.create(f"{here}/{_CONFIG}", text.encode())
    terminal = Terminal(sys.stdout)
    lines: list[Line] = [*terminal.wrap([], done), [], [("Next steps", "bold")]]
    for number, step in enumerate(["Commit what was written.", *steps], 1):
        lines += terminal.wrap([(f"  {number}. ", "")], step)
    show(terminal.render(lines))
