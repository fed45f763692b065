import os
import sys

import click

from agentlint import UserError
from agentlint.cli import colour_option, format_option


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False))
@click.option("--config", metavar="FILE", help="Read this configuration, in place of the nearest.")
@format_option("json", "junit")
@click.option("--output", metavar="FILE", help="Write the JSON or JUnit report here. The terminal still gets text.")
@colour_option
def command(folder: str, config: str | None, form: str, output: str | None, colour: str) -> None:
    """Run the hooks, and check the [[test]] entries of the configuration.

    This runs the repository's hooks as you, with no sandbox, so use it only on files that you trust. The calls
    themselves are never made. The exit status is 1 if a test fails or cannot be decided, and 2 if one is malformed.
    """
    from agentlint import paths
    from agentlint.claude.trace import results as reports
    from agentlint.claude.trace.expectations import check, read_expectations, untested_guards
    from agentlint.config import load
    from agentlint.hosts import HOSTS
    from agentlint.output.terminal import Terminal, show
    from agentlint.project.files import DiskFiles
    from agentlint.project.workspace import Workspace

    if output:
        _protect(output, form, reports.OPENINGS)
    settings = load(paths.absolute(folder), config)
    if settings.hidden:
        raise settings.hidden.error('agentlint.toml hides this table; add `extends = "pyproject.toml"` to it')
    if not settings.tests or settings.folder is None:
        raise UserError(
            'there is no test: add `[[test]]`, `call = "Bash(git push)"` and `expect = "deny"` to agentlint.toml'
        )
    expectations = read_expectations(settings.tests, Workspace(HOSTS, DiskFiles()), settings.folder)
    results = [check(expectation) for expectation in expectations]
    untested = untested_guards(results)
    if form == "text" or output:
        show(reports.results_text(results, untested, Terminal(sys.stdout, colour)))
    if form != "text":
        report = (reports.results_json if form == "json" else reports.results_junit)(results, untested)
        if output:
            with open(output, "w", encoding="utf-8", newline="\n") as file:
                file.write(report)
        else:
            show(report)
    sys.exit(0 if all(result.status == "passed" for result in results) else 1)


def _protect(output: str, form: str, openings: tuple[str, ...]) -> None:
    if form == "text":
        raise UserError("--output needs `--format json` or `--format junit`")
    if os.path.isfile(output):
        with open(output, encoding="utf-8", errors="replace") as file:
            start = file.read(200)
        if start and not start.startswith(openings):
            raise UserError(f"--output would overwrite {output}, which is no earlier report; name another file")
