"""Puts one question to a program, on a copy of a folder."""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path

from conformance import HarnessError, Json, question, sandbox
from conformance.hosts.releases import PACKAGES, Release
from conformance.probe import CONTROL, write
from conformance.programs import require

ABOUT = """Show what a program does with a copy of FOLDER, as JSON.

It starts the hooks, plugins and MCP servers that the folder names, inside the sandbox.
Of a folder that you did not write, copy out the agent files and probe those alone."""


def parse(arguments: Sequence[str]) -> Json:
    parser = question.Parser(
        "python -m conformance.hosts probe HOST", description=ABOUT, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER")
    add("--spawn", action="append", default=[], help="run this agent as a subagent; the calls are then its calls")
    add("--call", action="append", default=[], type=question.read_call, metavar="TOOL=JSON", help="a tool call")
    add("--prompts", action="store_true", help="also report the text that is sent to the model")
    add("--plugin", help="Codex: install the plugin in this folder, relative to FOLDER")
    add("--marketplace", action="store_true", help="Codex: install each plugin of FOLDER's marketplace")
    add("--request", metavar="METHOD", help="Codex: report its app server's answer in place of a conversation")
    add("--cli", nargs=argparse.REMAINDER, help="run this command line in place of a conversation")
    return vars(parser.parse_args(arguments))


def ask(release: Release, *arguments: str, home_files: Mapping[str, str] = {}) -> Json:
    """The report on the folder that is the first argument."""
    asked = parse(arguments) | {"host": release.host}
    if not Path(asked["folder"]).is_dir():
        raise HarnessError(f"{asked['folder']} is not a folder")
    mounts = ["--ro-bind", str(release.modules), "/opt/node_modules", "--tmpfs", "/home/user/.cache"]
    mounts += ["--ro-bind-try", "/etc/ssl/certs", "/etc/ssl/certs"]  # Without them, some do not start.
    command = [f"/opt/node_modules/{release.program}"]
    if release.program.suffix == ".js":
        mounts += ["--ro-bind", require("node"), "/opt/node"]
        command.insert(0, "/opt/node")
    with tempfile.TemporaryDirectory() as scratch:
        project, home = Path(scratch, "project"), Path(scratch, "home")
        shutil.copytree(asked["folder"], project, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        home.mkdir()
        write(home, home_files)
        return sandbox.enter("conformance.hosts.inside.session", command, mounts, project, home, asked)


def remembering(release: Release) -> Callable[..., Json]:
    """As `ask`, but each question is put once. Many fixtures share a good side, and most fixes arrive at it."""
    reports: dict[Hashable, Json] = {}

    def ask_once(folder: str, *arguments: str) -> Json:
        files = (path for path in Path(folder).rglob("*") if path.is_file())
        asked = (frozenset((path.relative_to(folder), path.read_bytes()) for path in files), arguments)
        if asked not in reports:
            reports[asked] = ask(release, folder, *arguments)
        return reports[asked]

    return ask_once


def ask_about(release: Release, files: Mapping[str, str], *arguments: str, home_files: Mapping[str, str] = {}) -> Json:
    """The report on a project that holds these files."""
    with tempfile.TemporaryDirectory() as project:
        write(Path(project), files)
        return ask(release, project, *arguments, home_files=home_files)


def control(release: Release) -> Json:
    """What a user's agent without any limit gets. A harness that is broken stops here, with one message."""
    folder = PACKAGES[release.host].own_agents
    if release.host == "codex":
        files = {f"{folder}/control.toml": f'name = "{CONTROL}"\ndescription = "A."\ndeveloper_instructions = "Stop."'}
    else:
        files = {f"{folder}/control.md": f"---\nname: {CONTROL}\ndescription: A.\n---\nStop.\n"}
    report = ask_about(release, {}, "--spawn", CONTROL, home_files=files)
    if not report["subagent"]:
        raise HarnessError(f"the control agent did not run in {release.host}. {report['stderr']}".strip())
    subagent: Json = report["subagent"]
    return subagent
