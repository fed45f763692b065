import sys

import click

from agentlint import UserError
from agentlint.cli import colour_option, complain

_KINDS = (
    "agent",
    "agents-json",
    "skill",
    "command",
    "plugin",
    "enact",
    "codex",
    "marketplace",
    "settings",
    "hooks",
    "mcp",
    "lsp",
)


@click.command()
@click.argument("named", nargs=-1, metavar="[PATH]...", type=click.Path(allow_dash=True, readable=False))
@click.option("--format", "form", type=click.Choice(["text", "json", "sarif"]), default="text", show_default=True)
@click.option("--output", type=click.Path(dir_okay=False), help="Write the report here. The terminal still gets text.")
@click.option(
    "--select", multiple=True, metavar="RULES", help="Run only these rules or groups; `default` and `all` count too."
)
@click.option("--ignore", multiple=True, metavar="RULES", help="Do not run these rules or groups.")
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Skip these paths, written as in .gitignore.")
@click.option("--tracked", is_flag=True, help="See only the files that git tracks.")
@click.option("--as", "kind", type=click.Choice(_KINDS), help="Take the named files as this kind.")
@click.option("--stdin-filename", type=click.Path(), help="The path that `-` stands for.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--verbose", is_flag=True, help="Show each info in full.")
@colour_option
def command(
    named: tuple[str, ...],
    form: str,
    output: str | None,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    exclude: tuple[str, ...],
    tracked: bool,
    kind: str | None,
    stdin_filename: str | None,
    strict: bool,
    verbose: bool,
    colour: str,
) -> None:
    """Report what Claude Code will do wrong with your files.

    Exit status: 0 passed, 1 findings, 2 could not run.
    """
    from agentlint.config import Config
    from agentlint.engine.run import check
    from agentlint.finding import Severity
    from agentlint.project import git, paths
    from agentlint.project.document import Kind
    from agentlint.project.files import MAX_BYTES, DiskFiles, Files, OverlayFiles, TrackedFiles
    from agentlint.project.workspace import Workspace
    from agentlint.report import Report
    from agentlint.report.terminal import Terminal, show
    from agentlint.report.text import text
    from agentlint.syntax.globs import Paths

    here = paths.absolute(".")
    stdin_path = paths.absolute(stdin_filename or "stdin.md")
    targets = [stdin_path if path == "-" else paths.absolute(path) for path in named] or [here]
    files: Files = DiskFiles()
    if tracked:
        root = git.root_of(targets[0])
        if root is None:
            raise UserError("--tracked needs a git repository")
        files = TrackedFiles(root, git.tracked(root))
    if "-" in named:
        files = OverlayFiles(files, {stdin_path: sys.stdin.buffer.read(MAX_BYTES + 1)})
    config = Config(
        select=tuple(name.strip() for names in select for name in names.split(",")),
        ignore=tuple(name.strip() for names in ignore for name in names.split(",")),
        exclude=(Paths(here, exclude),) if exclude else (),
    )
    outcome = check(Workspace(files, config), targets, Kind(kind) if kind else None)
    if named and not outcome.files and not outcome.crashes:
        raise UserError("nothing to check in the named paths; `--as KIND` says what a file is")
    report = Report(outcome.findings, len(outcome.files))

    def render(terminal: Terminal, form: str) -> str:
        if form == "json":
            from agentlint.report.json import findings_json

            return findings_json(report)
        if form == "sarif":
            from agentlint.report.sarif import sarif

            return sarif(report)
        return text(report, terminal, verbose=verbose)

    if output:
        with open(output, "w", encoding="utf-8") as file:
            file.write(render(Terminal(), form))
    show(render(Terminal(sys.stdout, colour), "text" if output else form))
    for crash in outcome.crashes:
        complain(f"a bug in agentlint kept it from checking {crash}")
    failed = report.total(Severity.ERROR) or (strict and report.total(Severity.WARNING))
    sys.exit(2 if outcome.crashes else 1 if failed else 0)
