"""`python -m conformance`: exit 0 if everything holds, 1 if something does not, 2 if the suite could not run."""

import json
import sys
from pathlib import Path

import click

from conformance import HarnessError, drift, history, install, payloads, probe, replay
from conformance.differential import installs, suite
from conformance.outcome import tally

SEED = 0

version_option = click.option(
    "--version",
    metavar="X.Y.Z|latest",
    help=f"The release of Claude Code to ask. [default: $CLAUDE_BINARY, or else {install.PINNED}]",
)


@click.group(invoke_without_command=True)
@version_option
@click.pass_context
def main(context: click.Context, version: str | None) -> None:
    """Check agentlint's claims against real Claude Code. With no command, run the whole suite."""
    context.obj = version
    if context.invoked_subcommand is None:
        claude = _working(version)
        parts = {"fixtures": replay.replay(claude, replay.observed()), "wrong claims caught": replay.self_check(claude)}
        parts["installed plugins"] = installs.run(claude, SEED)
        parts["hooks' input"] = payloads.check(claude)
        sys.exit(bool(tally(parts | {name: suite.run(claude, name, SEED) for name in suite.SUBJECTS})))


@main.command("replay")
@click.argument("rules", nargs=-1)
@click.pass_obj
def replay_command(version: str | None, rules: tuple[str, ...]) -> None:
    """Replay the fixtures of RULES, or every observed fixture."""
    fixtures = replay.observed(rules)
    sys.exit(bool(tally({"fixtures": replay.replay(_working(version), fixtures)})))


@main.command()
@click.argument("subjects", nargs=-1, type=click.Choice(list(suite.SUBJECTS)))
@click.option("--seed", default=SEED, show_default=True, help="Another seed gives other inputs.")
@click.option("--count", type=click.IntRange(1), help="Inputs for each subject, in place of its usual number.")
@click.pass_obj
def differential(version: str | None, subjects: tuple[str, ...], seed: int, count: int | None) -> None:
    """Put generated inputs through agentlint's model and through Claude Code."""
    claude = _working(version)
    sys.exit(bool(tally({name: suite.run(claude, name, seed, count) for name in subjects or suite.SUBJECTS})))


@main.command("installs")
@click.option("--seed", default=SEED, show_default=True, help="Another seed gives other set-ups.")
@click.option("--count", default=installs.SET_UPS, show_default=True, type=click.IntRange(1))
@click.pass_obj
def installs_command(version: str | None, seed: int, count: int) -> None:
    """Install plugins with Claude Code, and compare what loads with `show --user`."""
    sys.exit(bool(tally({"installed plugins": installs.run(_working(version), seed, count)})))


@main.command("payloads")
@click.pass_obj
def payloads_command(version: str | None) -> None:
    """Compare the input that `trace --run` gives a hook with the one that Claude Code gives it."""
    sys.exit(bool(tally({"hooks' input": payloads.check(_working(version))})))


@main.command("drift")
@version_option
@click.pass_obj
def drift_command(outer_version: str | None, version: str | None) -> None:
    """List the names that a release has gained or lost, and the rules whose evidence does not hold on it."""
    claude = _working(version or outer_version)
    sys.exit(bool(tally({"lists": drift.check(claude), "fixtures": replay.replay(claude, replay.observed())})))


@main.command("history")
def history_command() -> None:
    """Replay the evidence for docs/history.md, on each release that it names."""
    sys.exit(bool(tally({"history": history.replay()})))


class _Raw(click.Command):
    """A command that reads its own arguments, as a fixture's `run` gives them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params["arguments"] = args
        return []


@main.command("probe", cls=_Raw)
@click.pass_obj
def probe_command(version: str | None, arguments: list[str]) -> None:
    """Show what Claude Code does with a folder."""
    report = probe.ask(install.find(version), *arguments)
    if "stdout" in report:
        sys.stdout.write(report["stdout"])
        sys.stderr.write(report["stderr"])
        sys.exit(report["exit"])
    print(json.dumps(report, ensure_ascii=False, indent=2))


def _working(version: str | None) -> Path:
    """The program, once it has run in the sandbox: a harness that is broken stops here, with one message."""
    claude = install.find(version)
    print(f"Claude Code {probe.ask_about(claude, {})['claude_code_version']}", flush=True)
    return claude


if __name__ == "__main__":
    try:
        main(prog_name="python -m conformance")
    except HarnessError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
